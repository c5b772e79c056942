-- How far each rank's clock is ahead of the lowest-numbered rank's: one row per rank. A collective
-- ends on all of its ranks at once, so the difference between the recorded ends is the offset. Stored
-- times stay as they were recorded; subtract the offset to compare ranks.
--
-- needs comm_ops: Record a distributed job with msprof --hccl=on, or torch_npu's ProfilerActivity.NPU.
-- column host_name: The rank's machine.
-- column offset_ns: The offset; null if no chain of collectives leads to that rank.
-- column collective_count: The collectives from which it was measured.
WITH ends AS (
    SELECT run_name, collective_id, rank_id, is_point_to_point, start_ns + duration_ns AS end_ns
    FROM _collectives
    -- The first thousand of each channel are plenty, and keep the clocks' drift out.
    WHERE rank_id IS NOT NULL AND position < 1000
),
differences AS (
    SELECT
        run_name, rank_id, is_point_to_point,
        first_value(rank_id) OVER collective AS other_rank_id,
        end_ns - first_value(end_ns) OVER collective AS difference_ns
    FROM ends
    WINDOW collective AS (PARTITION BY run_name, collective_id ORDER BY rank_id)
),
pairs AS (
    SELECT
        run_name, rank_id, other_rank_id,
        CAST(median(difference_ns) AS BIGINT) AS difference_ns,
        -- A send can return before its receive does, and a few samples are worth less than many.
        CASE WHEN is_point_to_point THEN 1000 ELSE 10 END + 30 / count(*) AS uncertainty,
        count(*) AS collective_count
    FROM differences
    GROUP BY run_name, rank_id, other_rank_id, is_point_to_point
),
-- Every rank is its own pair, so that one without collectives is listed too.
chained AS (
    SELECT
        run_name, rank_id, host_name, collective_count,
        chain_offsets(rank_id, other_rank_id, difference_ns, uncertainty) OVER (PARTITION BY run_name) AS offset_ns
    FROM (
        SELECT * FROM pairs
        UNION ALL BY NAME
        SELECT run_name, rank_id, host_name, rank_id AS other_rank_id, 0 AS difference_ns, 0 AS uncertainty, 0 AS collective_count
        FROM captures
        WHERE rank_id IS NOT NULL AND status <> 'failed'
    )
)
SELECT run_name, rank_id, min(host_name) AS host_name, min(offset_ns) AS offset_ns, sum(collective_count) AS collective_count
FROM chained
GROUP BY run_name, rank_id
ORDER BY run_name, rank_id
