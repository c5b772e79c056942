-- from: memory_events
SELECT
    device_id AS "Device_id",
    pool AS "Component",
    micros(time_ns) AS "Timestamp(us)",
    allocated_bytes / 1024.0 AS "Total Allocated(KB)",
    reserved_bytes / 1024.0 AS "Total Reserved(KB)",
    'NPU:' || device_id AS "Device"
FROM memory_events
WHERE source = 'cann'
ORDER BY event_id
