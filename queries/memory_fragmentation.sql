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
WITH reported AS (
    SELECT
        run_name, capture_id, rank_id, device_id, source, pool, process_id, event_id / 256 AS stretch,
        event_id, event, allocated_bytes, reserved_bytes
    FROM memory_events
    WHERE reserved_bytes IS NOT NULL
),
-- A reserve seldom changes, and sorting every event takes gigabytes. So where it stays the same,
-- the first event stands for its whole stretch.
stretches AS (
    SELECT
        run_name, capture_id, rank_id, device_id, source, pool, process_id, stretch,
        min(reserved_bytes) = max(reserved_bytes) AS is_steady,
        min(event_id) AS first_id,
        max(allocated_bytes) AS peak_bytes
    FROM reported
    GROUP BY 1, 2, 3, 4, 5, 6, 7, 8
),
kept AS (
    SELECT r.*, peak_bytes
    FROM stretches s JOIN reported r
        ON (s.run_name IS NOT DISTINCT FROM r.run_name) AND (s.capture_id IS NOT DISTINCT FROM r.capture_id)
        AND (s.rank_id IS NOT DISTINCT FROM r.rank_id) AND (s.device_id IS NOT DISTINCT FROM r.device_id)
        AND (s.source IS NOT DISTINCT FROM r.source) AND (s.pool IS NOT DISTINCT FROM r.pool)
        AND (s.process_id IS NOT DISTINCT FROM r.process_id) AND (s.stretch IS NOT DISTINCT FROM r.stretch)
    WHERE NOT is_steady OR event_id = first_id
),
events AS (
    SELECT
        run_name, capture_id, rank_id, device_id, source, pool, process_id, peak_bytes, reserved_bytes,
        CASE WHEN event = 'alloc' THEN reserved_bytes - lag(reserved_bytes) OVER in_order END AS growth_bytes,
        allocated_bytes <= lag(reserved_bytes) OVER in_order AS would_have_fit
    FROM kept
    WINDOW in_order AS (PARTITION BY run_name, capture_id, rank_id, device_id, source, pool, process_id ORDER BY event_id)
)
SELECT
    run_name, capture_id, rank_id, device_id, source, pool, process_id,
    max(reserved_bytes) AS peak_reserved_bytes,
    greatest(max(reserved_bytes) - max(peak_bytes), 0) AS excess_bytes,
    greatest(1 - max(peak_bytes) / CAST(max(reserved_bytes) AS DOUBLE), 0) AS excess_ratio,
    count(*) FILTER (WHERE growth_bytes > 0) AS growth_count,
    count(*) FILTER (WHERE growth_bytes > 0 AND would_have_fit) AS fragmented_growth_count,
    coalesce(sum(growth_bytes) FILTER (WHERE growth_bytes > 0 AND would_have_fit), 0) AS fragmented_growth_bytes
FROM events
GROUP BY 1, 2, 3, 4, 5, 6, 7
HAVING max(reserved_bytes) > 0
ORDER BY run_name, rank_id, capture_id, device_id, source, pool, process_id
