-- Which shapes take the time: one row per device, operator type and input shapes. A wide spread
-- within one row is not the work's doing: look at the frequency, or at what ran beside it.
--
-- needs kernels: Record with msprof --task-time=l1, or torch_npu's ProfilerLevel.Level1.
-- column op_type: The operator's type.
-- column input_shapes: Its inputs' shapes.
-- column input_dtypes: Their data types.
-- column count: The number of runs.
-- column total_ns: Their summed duration.
-- column min_ns: The shortest run.
-- column mean_ns: The average run.
-- column max_ns: The longest run.
SELECT
    run_name, capture_id, rank_id, device_id, op_type, input_shapes, input_dtypes,
    count(*) AS count,
    sum(duration_ns) AS total_ns,
    min(duration_ns) AS min_ns,
    sum(duration_ns) / CAST(count(*) AS DOUBLE) AS mean_ns,
    max(duration_ns) AS max_ns
FROM kernels
GROUP BY run_name, capture_id, rank_id, device_id, op_type, input_shapes, input_dtypes
ORDER BY total_ns DESC, run_name, rank_id, capture_id, device_id, op_type, input_shapes, input_dtypes
