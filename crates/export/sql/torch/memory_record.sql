-- from: memory_events, npu_memory
WITH records AS (
    SELECT device_id, time_ns, event_id, pool, allocated_bytes, reserved_bytes, stream_id, active_bytes
    FROM memory_events
    WHERE source IN ('torch', 'cann') AND pool <> 'HOST'
    UNION ALL
    SELECT device_id, time_ns, NULL, 'PTA', allocated_bytes, reserved_bytes, stream_id, active_bytes
    FROM memory_recycles
),
sides AS (
    SELECT
        *,
        last_value(CASE pool WHEN 'PTA' THEN allocated_bytes END) IGNORE NULLS OVER so_far AS pta_allocated,
        last_value(CASE pool WHEN 'PTA' THEN reserved_bytes END) IGNORE NULLS OVER so_far AS pta_reserved,
        last_value(CASE pool WHEN 'PTA' THEN active_bytes END) IGNORE NULLS OVER so_far AS pta_active,
        last_value(CASE pool WHEN 'PTA' THEN stream_id END) IGNORE NULLS OVER so_far AS pta_stream,
        last_value(CASE pool WHEN 'GE' THEN allocated_bytes END) IGNORE NULLS OVER so_far AS ge_allocated,
        last_value(CASE pool WHEN 'GE' THEN reserved_bytes END) IGNORE NULLS OVER so_far AS ge_reserved
    FROM records
    WHERE pool IN ('PTA', 'GE')
    WINDOW so_far AS (PARTITION BY device_id ORDER BY time_ns, event_id ROWS UNBOUNDED PRECEDING)
),
components AS (
    SELECT * FROM records
    UNION ALL
    SELECT
        device_id, time_ns, event_id, 'PTA+GE',
        coalesce(pta_allocated, 0) + coalesce(ge_allocated, 0),
        coalesce(pta_reserved, 0) + coalesce(ge_reserved, 0),
        pta_stream,
        coalesce(pta_active, 0)
    FROM sides
    UNION ALL
    SELECT device_id, time_ns, NULL, 'APP', NULL, hbm_bytes + ddr_bytes, NULL, NULL
    FROM npu_memory
    WHERE scope = 'app'
)
SELECT
    pool AS "Component",
    micros(time_ns) AS "Timestamp(us)",
    allocated_bytes / 1048576.0 AS "Total Allocated(MB)",
    reserved_bytes / 1048576.0 AS "Total Reserved(MB)",
    active_bytes / 1048576.0 AS "Total Active(MB)",
    stream_id AS "Stream Ptr",
    'NPU:' || device_id AS "Device Type"
FROM components
ORDER BY pool <> 'APP', time_ns, event_id, pool
