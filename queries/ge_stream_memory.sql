-- What each stream of GE's allocator held. A block counts for the stream that allocated it.
--
-- needs ge_memory_log: Run a dynamic-shape graph with ASCEND_MODULE_LOG_LEVEL=GE=1, and convert its plog files.
-- column stream_id: The logical stream.
-- column allocation_count: The number of its blocks.
-- column peak_live_bytes: The most that it had allocated at once.
-- column final_live_bytes: What it had allocated at the end.
-- column peak_pool_bytes: The most that its pool held. A model with one stream has no such pool.
SELECT
    run_name, capture_id, rank_id,
    coalesce(block_stream_id, stream_id) AS stream_id,
    count(*) FILTER (WHERE event = 'alloc') AS allocation_count,
    max(stream_live_bytes) AS peak_live_bytes,
    last_value(stream_live_bytes ORDER BY line_id) AS final_live_bytes,
    max(stream_pool_bytes) AS peak_pool_bytes
FROM ge_memory_log
WHERE stream_live_bytes IS NOT NULL AND NOT is_host
GROUP BY 1, 2, 3, 4
ORDER BY run_name, rank_id, capture_id, stream_id
