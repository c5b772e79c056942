-- from: npu_module_memory
SELECT
    device_id AS "Device_id",
    coalesce(module, 'other') AS "Component",
    micros(time_ns) AS "Timestamp(us)",
    coalesce(reserved_bytes / 1024.0, -1) AS "Total Reserved(KB)",
    'NPU:' || device_id AS "Device"
FROM npu_module_memory
ORDER BY device_id, module_id, module, time_ns
