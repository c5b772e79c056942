-- Which CANN calls take the host's time: one row per capture, level and function. A nested call
-- counts in full, and again within its caller.
--
-- needs api_calls: Record with msprof --ascendcl=on, or torch_npu's ProfilerActivity.NPU.
-- column level: CANN's layer.
-- column name: The function.
-- column count: The number of calls.
-- column total_ns: Their summed duration.
-- column min_ns: The shortest call.
-- column mean_ns: The average call.
-- column max_ns: The longest call.
-- column stddev_ns: The population standard deviation of their durations.
SELECT
    run_name, capture_id, rank_id, level, name, count, total_ns, min_ns,
    total_ns / CAST(count AS DOUBLE) AS mean_ns,
    max_ns, stddev_ns
FROM api_totals
ORDER BY total_ns DESC, run_name, rank_id, capture_id, level, name
