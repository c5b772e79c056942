-- The blocks that one stream of GE handed to another. Such a block can be reused only after the
-- streams have exchanged events: see ge_recycling_delay.
--
-- needs ge_memory_log: Run a dynamic-shape graph with ASCEND_MODULE_LOG_LEVEL=GE=1, and convert its plog files.
-- column stream_id: The stream that handed them over.
-- column target_stream_id: The stream that took a reference.
-- column count: How often that happened.
-- column total_bytes: The blocks' summed size. Those from before the log have none.
-- column largest_bytes: The largest.
-- column largest_kernel: The kernel that handed that one over.
SELECT
    run_name, capture_id, rank_id, stream_id, target_stream_id,
    count(*) AS count,
    sum(size_bytes) AS total_bytes,
    max(size_bytes) AS largest_bytes,
    first_value(kernel ORDER BY size_bytes DESC NULLS LAST, line_id) AS largest_kernel
FROM ge_memory_log
WHERE event = 'wander'
GROUP BY 1, 2, 3, 4, 5
ORDER BY total_bytes DESC NULLS LAST, run_name, rank_id, capture_id, stream_id, target_stream_id
