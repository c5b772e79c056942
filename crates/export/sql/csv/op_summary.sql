-- from: kernels, comm_ops
WITH operators AS (
    SELECT *
    FROM {measured_kernels}
    WHERE is_described
        AND coalesce(core_type, '') NOT IN ('WRITE_BACK', 'INVALID', 'HCCL_AI_CPU')
        AND (coalesce(core_type, '') <> 'COMMUNICATION' OR name LIKE '%AivKernel')
    UNION ALL BY NAME
    SELECT device_id, model_id, name, op_type, 'COMMUNICATION' AS core_type, start_ns, end_ns, duration_ns
    FROM comm_ops
    WHERE NOT is_fused
)
SELECT
    device_id AS "Device_id",
    coalesce(model_id, 4294967295) AS "Model ID",
    task_id AS "Task ID",
    stream_id AS "Stream ID",
    name AS "Op Name",
    op_type AS "OP Type",
    CASE is_static WHEN true THEN 'static' WHEN false THEN 'dynamic' END AS "OP State",
    core_type AS "Task Type",
    micros(start_ns) AS "Task Start Time(us)",
    micros(duration_ns) AS "Task Duration(us)",
    -- The gap after the row above, on whatever stream. It is not idle time.
    micros(greatest(start_ns - lag(end_ns) OVER (ORDER BY device_id, start_ns, task_uid), 0)) AS "Task Wait Time(us)",
    coalesce(block_count, 0) AS "Block Num"
    {mix_block_column},
    CASE hf32_eligible WHEN true THEN 'YES' WHEN false THEN 'NO' END AS "HF32 Eligible",
    '"' || input_shapes || '"' AS "Input Shapes",
    input_dtypes AS "Input Data Types",
    input_formats AS "Input Formats",
    '"' || output_shapes || '"' AS "Output Shapes",
    output_dtypes AS "Output Data Types",
    output_formats AS "Output Formats"
    {context_column}
    {metric_columns}
FROM operators
ORDER BY device_id, start_ns, task_uid
