-- How long GE's blocks took from their last Free line back into their pool, by the stream that
-- allocated them and by whether they wandered. These are host times.
--
-- needs ge_memory_log: Run a dynamic-shape graph with ASCEND_MODULE_LOG_LEVEL=GE=1, and convert its plog files.
-- column stream_id: The stream that allocated the blocks.
-- column has_wandered: Whether another stream used them.
-- column block_count: The number of blocks that were freed and came back.
-- column total_bytes: Their summed size.
-- column mean_delay_ns: The average time from the last Free line to the return.
-- column max_delay_ns: The longest.
-- column slowest_kernel: The kernel that allocated that block.
-- column parked_count: The number of blocks that were parked on another stream on the way.
-- column mean_parked_ns: The average time that those were parked.
WITH blocks AS (
    SELECT
        run_name, capture_id, rank_id, block_id, block_stream_id, size_bytes,
        max(kernel) FILTER (WHERE event = 'alloc') AS kernel,
        bool_or(event = 'wander') AS has_wandered,
        max(time_ns) FILTER (WHERE event = 'free') AS freed_ns,
        min(time_ns) FILTER (WHERE event = 'borrow_recycle') AS parked_ns,
        min(time_ns) FILTER (WHERE event = 'birth_recycle') AS returned_ns
    FROM ge_memory_log
    WHERE block_id IS NOT NULL AND NOT is_host
    GROUP BY 1, 2, 3, 4, 5, 6
),
-- Stamps of different threads can step back.
delays AS (
    SELECT *, greatest(returned_ns - freed_ns, 0) AS delay_ns, greatest(returned_ns - parked_ns, 0) AS stay_ns
    FROM blocks
    WHERE freed_ns IS NOT NULL AND returned_ns IS NOT NULL
)
SELECT
    run_name, capture_id, rank_id, block_stream_id AS stream_id, has_wandered,
    count(*) AS block_count,
    sum(size_bytes) AS total_bytes,
    avg(delay_ns) AS mean_delay_ns,
    max(delay_ns) AS max_delay_ns,
    first_value(kernel ORDER BY delay_ns DESC, block_id) AS slowest_kernel,
    count(parked_ns) AS parked_count,
    avg(stay_ns) FILTER (WHERE parked_ns IS NOT NULL) AS mean_parked_ns
FROM delays
GROUP BY 1, 2, 3, 4, 5
ORDER BY run_name, rank_id, capture_id, stream_id, has_wandered
