-- How much device memory each allocator held, at its highest and at the end. Each source shows its
-- main pool: the framework's allocator if it has one, or else its largest.
--
-- needs memory_events: Record with torch_npu's profile_memory=True, msprof --task-memory=on or msMemScope, or give the GE log.
-- column source: What recorded it: `torch`, `cann`, `memscope` or `ge_log`.
-- column pool: The allocator.
-- column peak_live_bytes: The most that was allocated at once.
-- column peak_ns: When that was first reached.
-- column final_live_bytes: What was allocated after the last event.
-- column peak_reserved_bytes: The most that the pool held from the driver.
-- column allocation_count: The number of allocations.
WITH ranked AS (
    SELECT
        *,
        row_number() OVER (
            PARTITION BY run_name, capture_id, rank_id, device_id, source
            ORDER BY pool IN ('PTA', 'MINDSPORE', 'ATB', 'GE') DESC, peak_live_bytes DESC NULLS LAST, pool
        ) AS place
    FROM memory_totals
    WHERE NOT starts_with(pool, 'HOST') AND coalesce(peak_live_bytes, peak_reserved_bytes) IS NOT NULL
)
SELECT
    run_name, capture_id, rank_id, device_id, source, pool,
    peak_live_bytes, peak_ns, final_live_bytes, peak_reserved_bytes, allocation_count
FROM ranked
WHERE place = 1
ORDER BY run_name, rank_id, capture_id, device_id, source
