-- Each device's kernels, summed by the module and the torch operator that launched them.
WITH totals AS (
    SELECT
        run_name, capture_id, rank_id, device_id, module, torch_op,
        count(*) AS count,
        sum(duration_ns) AS total_ns,
        max(duration_ns) AS max_ns
    FROM kernels
    GROUP BY run_name, capture_id, rank_id, device_id, module, torch_op
)
SELECT *, CAST(nullif(sum(total_ns) OVER (PARTITION BY run_name, capture_id, rank_id, device_id), 0) AS DOUBLE) AS device_ns
FROM totals
