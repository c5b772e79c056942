-- from: memory_events, npu_memory
WITH records AS (
    SELECT device_id, time_ns, event_id, pool, allocated_bytes, reserved_bytes, stream_id, active_bytes
    FROM memory_events
    WHERE source IN ('torch', 'cann') AND pool <> 'HOST'
    UNION ALL
    -- Within an instant these come first, each lowering the active total.
    SELECT device_id, time_ns, -active_bytes - 1, 'PTA', allocated_bytes, reserved_bytes, stream_id, active_bytes
    FROM memory_recycles
),
-- The sum of each pool's latest value is the running sum of the changes of both.
changes AS (
    SELECT
        device_id, time_ns, event_id,
        allocated_bytes - lag(allocated_bytes, 1, 0) OVER in_pool AS allocated_bytes,
        reserved_bytes - lag(reserved_bytes, 1, 0) OVER in_pool AS reserved_bytes,
        coalesce(stream_id, 0) - coalesce(lag(stream_id) OVER in_pool, 0) AS stream_id,
        coalesce(active_bytes, 0) - coalesce(lag(active_bytes) OVER in_pool, 0) AS active_bytes,
        stream_id IS NOT NULL AS has_stream
    FROM records
    WHERE pool IN ('PTA', 'GE')
    WINDOW in_pool AS (PARTITION BY device_id, pool ORDER BY time_ns, event_id)
),
components AS (
    SELECT * FROM records
    UNION ALL
    SELECT
        device_id, time_ns, event_id, 'PTA+GE' AS pool,
        sum(allocated_bytes) OVER so_far AS allocated_bytes,
        sum(reserved_bytes) OVER so_far AS reserved_bytes,
        CASE WHEN bool_or(has_stream) OVER so_far THEN sum(stream_id) OVER so_far END AS stream_id,
        sum(active_bytes) OVER so_far AS active_bytes
    FROM changes
    WINDOW so_far AS (PARTITION BY device_id ORDER BY time_ns, event_id ROWS UNBOUNDED PRECEDING)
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
