-- Which operators fell back to the slow AI CPU: one row per device, operator type, data types and
-- torch operator. The usual reason is a data type that the AI Cores lack, such as INT64 or DOUBLE.
--
-- needs kernels: Record with msprof --task-time=l1, or torch_npu's ProfilerLevel.Level1.
-- column op_type: The operator's type.
-- column input_dtypes: Its inputs' data types.
-- column torch_op: The torch operator that launched it.
-- column count: The number of runs.
-- column total_ns: Their summed duration.
-- column max_ns: The longest run.
SELECT
    run_name, capture_id, rank_id, device_id, op_type, input_dtypes, torch_op,
    count(*) AS count,
    sum(duration_ns) AS total_ns,
    max(duration_ns) AS max_ns
FROM kernels
WHERE core_type = 'AI_CPU' AND NOT is_communication
GROUP BY run_name, capture_id, rank_id, device_id, op_type, input_dtypes, torch_op
ORDER BY total_ns DESC, run_name, rank_id, capture_id, device_id, op_type, input_dtypes, torch_op
