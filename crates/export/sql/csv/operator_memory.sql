-- from: memory_events
SELECT
    device_id AS "Device_id",
    coalesce(name, '') AS "Name",
    size_bytes / 1024.0 AS "Size(KB)",
    micros(time_ns) AS "Allocation Time(us)",
    coalesce(freed_ns - time_ns, 0) / 1000.0 AS "Duration(us)",
    allocated_bytes / 1024.0 AS "Allocation Total Allocated(KB)",
    reserved_bytes / 1024.0 AS "Allocation Total Reserved(KB)",
    coalesce(freed_allocated_bytes, 0) / 1024.0 AS "Release Total Allocated(KB)",
    coalesce(freed_reserved_bytes, 0) / 1024.0 AS "Release Total Reserved(KB)",
    'NPU:' || device_id AS "Device"
FROM _cann_blocks
ORDER BY freed_ns NULLS LAST, time_ns
