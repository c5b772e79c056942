-- Which kinds of operator take the time: one row per device, operator type and kind of core.
--
-- needs kernels: Record with msprof --task-time=l1, or torch_npu's ProfilerLevel.Level1.
-- column op_type: The operator's type. It is null at profiler level 0.
-- column core_type: The kind of core.
-- column count: The number of runs.
-- column total_ns: Their summed duration. Kernels on different streams can overlap.
-- column total_ratio: That sum, as a share of all kernels' on the device.
-- column min_ns: The shortest run.
-- column mean_ns: The average run.
-- column max_ns: The longest run.
SELECT
    run_name, capture_id, rank_id, device_id, op_type, core_type,
    sum(count) AS count,
    sum(total_ns) AS total_ns,
    sum(total_ratio) AS total_ratio,
    min(min_ns) AS min_ns,
    sum(total_ns) / CAST(sum(count) AS DOUBLE) AS mean_ns,
    max(max_ns) AS max_ns
FROM kernel_statistics
GROUP BY run_name, capture_id, rank_id, device_id, op_type, core_type
ORDER BY total_ns DESC, run_name, rank_id, capture_id, device_id, op_type, core_type
