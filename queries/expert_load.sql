-- How evenly tokens are spread over the experts: one row per rank that runs grouped matrix
-- multiplications. Ranks are compared within their expert-parallel group, or else within their run.
--
-- needs kernels: Record a mixture-of-experts model with msprof --task-time=l1, or torch_npu's
--   ProfilerLevel.Level1.
-- column group_id: The expert-parallel communicator, in `comm_groups`.
-- column count: The number of grouped multiplications.
-- column tokens: The rows of their first inputs, summed.
-- column total_ns: Their summed duration.
-- column token_imbalance: Its tokens over the group's mean: 1 is a fair share.
-- column time_imbalance: Its time over the group's mean. Where buffers are padded, only this tells.
WITH by_shape AS (
    SELECT run_name, capture_id, rank_id, device_id, input_shapes, count(*) AS count, sum(duration_ns) AS total_ns
    FROM kernels
    WHERE op_type LIKE 'GroupedMatmul%'
    GROUP BY run_name, capture_id, rank_id, device_id, input_shapes
),
loads AS (
    SELECT
        run_name, capture_id, rank_id, device_id,
        sum(count) AS count,
        sum(count * TRY_CAST(split_part(split_part(input_shapes, ';', 1), ',', 1) AS BIGINT)) AS tokens,
        sum(total_ns) AS total_ns
    FROM by_shape
    GROUP BY run_name, capture_id, rank_id, device_id
),
expert_groups AS (
    SELECT run_name, capture_id, min(group_id) AS group_id
    FROM comm_groups
    WHERE role IN ('ep', 'exp', 'tp_exp')
    GROUP BY run_name, capture_id
)
SELECT
    run_name, capture_id, rank_id, device_id, group_id, count, tokens, total_ns,
    tokens / nullif(avg(tokens) OVER peers, 0) AS token_imbalance,
    total_ns / nullif(avg(total_ns) OVER peers, 0) AS time_imbalance
FROM loads
LEFT JOIN expert_groups USING (run_name, capture_id)
WINDOW peers AS (PARTITION BY run_name, group_id)
ORDER BY time_imbalance DESC, run_name, rank_id, capture_id, device_id
