-- Which kernels take the time: one row per device and kernel name.
--
-- needs kernels: Record with msprof --task-time=on, or torch_npu's ProfilerActivity.NPU.
-- column name: The operator's name.
-- column op_type: The operator's type. It is null at profiler level 0.
-- column core_type: The kind of core.
-- column count: The number of runs.
-- column total_ns: Their summed duration. Kernels on different streams can overlap.
-- column total_ratio: That sum, as a share of all kernels' on the device.
-- column min_ns: The shortest run.
-- column mean_ns: The average run.
-- column max_ns: The longest run.
SELECT
    run_name, capture_id, rank_id, device_id, name, op_type, core_type, count, total_ns,
    total_ns / CAST(nullif(sum(total_ns) OVER (PARTITION BY run_name, capture_id, rank_id, device_id), 0) AS DOUBLE) AS total_ratio,
    min_ns,
    total_ns / CAST(count AS DOUBLE) AS mean_ns,
    max_ns
FROM kernel_totals
ORDER BY total_ns DESC, run_name, rank_id, capture_id, device_id, name, op_type, core_type
