-- from: npu_memory
SELECT
    device_id AS "Device_id",
    CASE scope WHEN 'app' THEN 'APP' ELSE 'Device' END AS event,
    ddr_bytes / 1024.0 AS "ddr(KB)",
    hbm_bytes / 1024.0 AS "hbm(KB)",
    (ddr_bytes + hbm_bytes) / 1024.0 AS "memory(KB)",
    micros(time_ns) AS "timestamp(us)"
FROM npu_memory
ORDER BY device_id, scope DESC, time_ns
