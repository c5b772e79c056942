-- from: npu_module_memory
SELECT
    device_id AS "Device_id",
    coalesce(module, 'other') AS "Component",
    micros(time_ns) AS "Timestamp(us)",
    reserved_bytes / 1048576.0 AS "Total Reserved(MB)",
    'NPU:' || device_id AS "Device"
FROM npu_module_memory
ORDER BY device_id, module_id, module, time_ns
