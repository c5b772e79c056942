-- Live and reserved bytes over time: one row per allocator and slice of the capture in which it acted.
--
-- needs memory_events: Record with torch_npu's profile_memory=True, msprof --task-memory=on or msMemScope, or give the GE log.
-- param memory_slices = 40: The number of equal slices from a capture's first memory event to its last.
-- column source: What recorded it: `torch`, `cann`, `memscope` or `ge_log`.
-- column pool: The allocator.
-- column process_id: The process.
-- column start_ns: When the slice began.
-- column min_live_bytes: The least that was allocated after any of its events.
-- column max_live_bytes: The most.
-- column reserved_bytes: The most that the pool held from the driver.
-- column allocation_count: The number of allocations.
WITH slices AS (
    SELECT
        run_name, capture_id,
        min(time_ns) AS first_ns,
        (max(time_ns) - min(time_ns)) / (SELECT greatest(memory_slices, 1) FROM params) + 1 AS length_ns
    FROM memory_events
    GROUP BY run_name, capture_id
)
SELECT
    run_name, capture_id, rank_id, device_id, source, pool, process_id,
    time_ns - (time_ns - first_ns) % length_ns AS start_ns,
    min(allocated_bytes) AS min_live_bytes,
    max(allocated_bytes) AS max_live_bytes,
    max(reserved_bytes) AS reserved_bytes,
    count(*) FILTER (WHERE event = 'alloc') AS allocation_count
FROM slices JOIN memory_events USING (run_name, capture_id)
GROUP BY 1, 2, 3, 4, 5, 6, 7, 8
ORDER BY run_name, rank_id, capture_id, device_id, source, pool, process_id, start_ns
