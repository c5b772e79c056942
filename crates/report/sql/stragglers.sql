-- Time that a rank took beyond its peers. A band across the steps is a slow rank, and a lone cell is a stall.
-- Waiting for others does not count. Beyond 32 ranks or 50 steps, each cell is the worst of those that it covers.
--
-- needs comm_ops: Record a distributed job with msprof --hccl=on, or torch_npu's ProfilerActivity.NPU.
WITH numbered AS (
    SELECT
        rank_id, nullif(step_key, -1) AS step_id, slow_ns, stall_ns,
        CAST(dense_rank() OVER (ORDER BY step_key) AS BIGINT) AS step_number,
        CAST(dense_rank() OVER (ORDER BY rank_id) AS BIGINT) AS rank_number
    FROM _step_excess
    WHERE rank_id IS NOT NULL
),
cells AS (
    SELECT
        *,
        (step_number - 1) * 50 / max(step_number) OVER () AS x,
        (rank_number - 1) * 32 / max(rank_number) OVER () AS y
    FROM numbered
    QUALIFY max(rank_number) OVER () > 1
)
SELECT
    min(min(step_id)) OVER (PARTITION BY x) AS x_from, max(max(step_id)) OVER (PARTITION BY x) AS x_to,
    min(min(rank_id)) OVER (PARTITION BY y) AS y_from, max(max(rank_id)) OVER (PARTITION BY y) AS y_to,
    first_value(rank_id ORDER BY slow_ns + stall_ns DESC, rank_id, step_id) AS rank_id,
    first_value(step_id ORDER BY slow_ns + stall_ns DESC, rank_id, step_id) AS step_id,
    max(slow_ns + stall_ns) AS excess_ns,
    first_value(slow_ns ORDER BY slow_ns + stall_ns DESC, rank_id, step_id) AS computing_ns,
    first_value(stall_ns ORDER BY slow_ns + stall_ns DESC, rank_id, step_id) AS idle_ns
FROM cells
GROUP BY x, y
ORDER BY y_from, x_from
