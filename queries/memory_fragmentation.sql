-- How much of each pool was reserved but never needed. A pool is fragmented if it grows for a block
-- although its unused bytes would hold it.
--
-- needs memory_events: Record with torch_npu's profile_memory=True, msprof --task-memory=on or msMemScope, or give the GE log.
-- column source: What recorded it: `torch`, `cann`, `memscope` or `ge_log`.
-- column pool: The allocator.
-- column process_id: The process.
-- column peak_reserved_bytes: The most that the pool held from the driver.
-- column excess_bytes: How far that is above the most that was allocated at once.
-- column excess_ratio: The excess, as a share of the most that was reserved.
-- column growth_count: The number of allocations for which the pool grew.
-- column fragmented_growth_count: Those of them that its unused bytes would have held.
-- column fragmented_growth_bytes: What it took from the driver for those.
WITH events AS (
    SELECT
        run_name, capture_id, rank_id, device_id, source, pool, process_id, allocated_bytes, reserved_bytes,
        CASE WHEN event = 'alloc' THEN reserved_bytes - lag(reserved_bytes) OVER in_order END AS growth_bytes,
        allocated_bytes <= lag(reserved_bytes) OVER in_order AS would_have_fit
    FROM memory_events
    WHERE reserved_bytes IS NOT NULL
    WINDOW in_order AS (PARTITION BY run_name, capture_id, device_id, source, pool, process_id ORDER BY event_id)
)
SELECT
    run_name, capture_id, rank_id, device_id, source, pool, process_id,
    max(reserved_bytes) AS peak_reserved_bytes,
    greatest(max(reserved_bytes) - max(allocated_bytes), 0) AS excess_bytes,
    greatest(1 - max(allocated_bytes) / CAST(max(reserved_bytes) AS DOUBLE), 0) AS excess_ratio,
    count(*) FILTER (WHERE growth_bytes > 0) AS growth_count,
    count(*) FILTER (WHERE growth_bytes > 0 AND would_have_fit) AS fragmented_growth_count,
    coalesce(sum(growth_bytes) FILTER (WHERE growth_bytes > 0 AND would_have_fit), 0) AS fragmented_growth_bytes
FROM events
GROUP BY 1, 2, 3, 4, 5, 6, 7
HAVING max(reserved_bytes) > 0
ORDER BY run_name, rank_id, capture_id, device_id, source, pool, process_id
