-- How long steps take, and how evenly: one row per device, over its whole steps.
--
-- needs steps: Give torch_npu's profiler a schedule and ProfilerActivity.CPU, or convert with
--   --steps-from.
-- column step_count: The number of whole steps.
-- column min_ns: The shortest.
-- column mean_ns: The average.
-- column median_ns: The median.
-- column p90_ns: The 90th percentile, interpolated.
-- column p99_ns: The 99th.
-- column max_ns: The longest.
-- column stddev_ns: The population standard deviation.
SELECT
    run_name, capture_id, rank_id, device_id,
    count(*) AS step_count,
    min(duration_ns) AS min_ns,
    avg(duration_ns) AS mean_ns,
    percentile_cont(CAST(duration_ns AS DOUBLE), 0.5) AS median_ns,
    percentile_cont(CAST(duration_ns AS DOUBLE), 0.9) AS p90_ns,
    percentile_cont(CAST(duration_ns AS DOUBLE), 0.99) AS p99_ns,
    max(duration_ns) AS max_ns,
    stddev_pop(duration_ns) AS stddev_ns
FROM step_times
WHERE NOT is_partial
GROUP BY run_name, capture_id, rank_id, device_id
ORDER BY run_name, rank_id, capture_id, device_id
