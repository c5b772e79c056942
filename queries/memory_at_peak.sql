-- What was alive when each allocator's live bytes peaked, by operator and call site.
--
-- needs memory_events: Record with torch_npu's profile_memory=True, msprof --task-memory=on or msMemScope, or give the GE log.
-- column source: What recorded it: `torch`, `cann`, `memscope` or `ge_log`.
-- column pool: The allocator.
-- column process_id: The process.
-- column operator: The operator that allocated the blocks.
-- column python_frame: The innermost Python frame then. torch_npu records it with with_stack=True.
-- column is_older: Whether this is the rest of the peak: blocks from before the recording, such as weights.
-- column block_count: The number of blocks.
-- column live_bytes: Their size.
-- column peak_ratio: That size, as a share of the peak.
WITH peaks AS (
    SELECT
        run_name, capture_id, rank_id, device_id, source, pool, process_id,
        max(allocated_bytes) AS peak_bytes,
        first_value(event_id ORDER BY allocated_bytes DESC, event_id) AS peak_event_id,
        first_value(time_ns ORDER BY allocated_bytes DESC, event_id) AS peak_ns
    FROM memory_events
    WHERE allocated_bytes IS NOT NULL
    GROUP BY 1, 2, 3, 4, 5, 6, 7
),
sites AS (
    SELECT
        p.run_name, p.capture_id, p.rank_id, p.device_id, p.source, p.pool, p.process_id, peak_bytes,
        b.name, b.python_frame,
        count(b.event_id) AS block_count,
        coalesce(sum(b.size_bytes), 0) AS live_bytes
    FROM peaks p
    LEFT JOIN (SELECT * FROM memory_events WHERE event = 'alloc') b
        ON b.run_name = p.run_name AND b.capture_id = p.capture_id AND b.source = p.source AND b.pool = p.pool
        AND (b.device_id IS NOT DISTINCT FROM p.device_id) AND (b.process_id IS NOT DISTINCT FROM p.process_id)
        AND b.event_id <= peak_event_id
        AND coalesce(b.free_event_id > peak_event_id, b.freed_ns > peak_ns, true)
    GROUP BY 1, 2, 3, 4, 5, 6, 7, 8, 9, 10
),
-- Each site counts once for itself, and once against the rest.
shares AS (
    SELECT
        run_name, capture_id, rank_id, device_id, source, pool, process_id,
        CASE WHEN NOT is_older THEN name END AS operator,
        CASE WHEN NOT is_older THEN python_frame END AS python_frame,
        is_older, peak_bytes, block_count, live_bytes
    FROM sites CROSS JOIN (VALUES (false), (true)) AS ages (is_older)
),
parts AS (
    SELECT
        run_name, capture_id, rank_id, device_id, source, pool, process_id, operator, python_frame, is_older, peak_bytes,
        sum(block_count) FILTER (WHERE NOT is_older) AS block_count,
        CASE WHEN is_older THEN peak_bytes - sum(live_bytes) ELSE sum(live_bytes) END AS live_bytes
    FROM shares
    GROUP BY 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11
)
SELECT * EXCEPT (peak_bytes), live_bytes / CAST(nullif(peak_bytes, 0) AS DOUBLE) AS peak_ratio
FROM parts
WHERE live_bytes > 0
ORDER BY run_name, rank_id, capture_id, device_id, source, pool, process_id, live_bytes DESC, operator, python_frame
