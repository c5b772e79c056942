-- from: memory_events
WITH events AS (
    SELECT * FROM memory_events WHERE source = 'torch' AND pool <> 'HOST' AND owner IS DISTINCT FROM 'CANN'
),
blocks AS (
    SELECT
        0 AS part, a.device_id, a.name, a.size_bytes, a.stream_id,
        a.time_ns, a.allocated_bytes, a.reserved_bytes, a.active_bytes,
        a.freed_ns, r.time_ns AS recycled_ns,
        coalesce(f.allocated_bytes, r.allocated_bytes) AS freed_allocated_bytes,
        coalesce(f.reserved_bytes, r.reserved_bytes) AS freed_reserved_bytes,
        coalesce(f.active_bytes, r.active_bytes) AS freed_active_bytes
    FROM events a
    LEFT JOIN events f ON f.event_id = a.free_event_id
    LEFT JOIN memory_recycles r ON r.alloc_event_id = a.event_id
    WHERE a.event = 'alloc'
    UNION ALL BY NAME
    SELECT
        1 AS part, device_id, 'cann::' || coalesce(name, '') AS name, size_bytes,
        time_ns, allocated_bytes, reserved_bytes,
        -- torch_npu takes msprof's zeros for a block that is never released at face value.
        coalesce(freed_ns, time_ns) AS freed_ns,
        coalesce(freed_allocated_bytes, 0) AS freed_allocated_bytes,
        coalesce(freed_reserved_bytes, 0) AS freed_reserved_bytes
    FROM _cann_blocks
)
SELECT
    name AS "Name",
    size_bytes / 1024.0 AS "Size(KB)",
    micros(time_ns) AS "Allocation Time(us)",
    micros(freed_ns) AS "Release Time(us)",
    micros(recycled_ns) AS "Active Release Time(us)",
    micros(freed_ns - time_ns) AS "Duration(us)",
    micros(recycled_ns - time_ns) AS "Active Duration(us)",
    allocated_bytes / 1048576.0 AS "Allocation Total Allocated(MB)",
    reserved_bytes / 1048576.0 AS "Allocation Total Reserved(MB)",
    active_bytes / 1048576.0 AS "Allocation Total Active(MB)",
    freed_allocated_bytes / 1048576.0 AS "Release Total Allocated(MB)",
    freed_reserved_bytes / 1048576.0 AS "Release Total Reserved(MB)",
    freed_active_bytes / 1048576.0 AS "Release Total Active(MB)",
    stream_id AS "Stream Ptr",
    'NPU:' || device_id AS "Device Type"
FROM blocks
ORDER BY part, time_ns
