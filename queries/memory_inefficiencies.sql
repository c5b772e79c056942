-- The blocks that hold memory while nothing uses them, by site, as msMemScope defines them.
--
-- needs memory_block_uses: Record with msMemScope and --events=alloc,free,access,launch.
-- param idle_turns = 3000: A block is idle if more operators and lone memory events than this lie between two accesses.
-- param min_block_bytes = 0: Smaller blocks are not called inefficient.
-- column kind: `early_allocation`: other memory was released between its allocation and its first access;
--   `late_deallocation`: other memory was allocated between its last access and its release; or
--   `temporary_idleness`.
-- column pool: The allocator.
-- column operator: The operator that allocated the blocks.
-- column python_frame: The innermost Python frame then.
-- column block_count: The number of blocks.
-- column total_bytes: Their summed size. They need not be alive at once.
-- column largest_bytes: The largest.
-- column longest_unused_ns: The longest that one was unused in this way.
WITH blocks AS (
    SELECT * FROM memory_block_uses WHERE size_bytes >= (SELECT min_block_bytes FROM params)
),
findings AS (
    SELECT *, 'early_allocation' AS kind, first_access_ns - time_ns AS unused_ns FROM blocks WHERE is_early
    UNION ALL
    SELECT *, 'late_deallocation' AS kind, freed_ns - last_access_ns AS unused_ns FROM blocks WHERE is_late
    UNION ALL
    SELECT *, 'temporary_idleness' AS kind, longest_idle_ns AS unused_ns
    FROM blocks
    WHERE coalesce(longest_idle_turns > (SELECT idle_turns FROM params), is_labelled_idle)
)
SELECT
    run_name, capture_id, rank_id, device_id, kind, pool, name AS operator, python_frame,
    count(*) AS block_count,
    sum(size_bytes) AS total_bytes,
    max(size_bytes) AS largest_bytes,
    max(unused_ns) AS longest_unused_ns
FROM findings
GROUP BY 1, 2, 3, 4, 5, 6, 7, 8
ORDER BY total_bytes DESC, run_name, rank_id, capture_id, device_id, kind, pool, operator, python_frame
