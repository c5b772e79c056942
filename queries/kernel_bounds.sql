-- What limits each kernel, judging by its busiest unit: one row per device, operator type and input
-- shapes. Kernels without these PMU counters are left out.
--
-- needs kernels: Record with msprof --aic-metrics=PipeUtilization, or torch_npu's
--   ProfilerLevel.Level1 and AiCMetrics.PipeUtilization.
-- param bound_ratio = 0.5: The share of cycles in which a unit must be busy to limit a kernel.
-- column op_type: The operator's type.
-- column input_shapes: Its inputs' shapes.
-- column bound: `cube`, `vector`, `memory` or `scalar`; `latency` if no unit is busy enough, as in
--   kernels too small to fill the pipeline.
-- column count: The number of runs.
-- column total_ns: Their summed duration.
-- column cube_ratio: The average share of cycles with the matrix unit busy.
-- column vector_ratio: The same for the vector unit.
-- column memory_ratio: The same for the busiest unit that moves data.
-- column scalar_ratio: The same for the scalar unit.
WITH units AS (
    SELECT
        run_name, capture_id, rank_id, device_id, op_type, input_shapes,
        count(*) AS count,
        sum(duration_ns) AS total_ns,
        avg(aic_mac_ratio) AS cube_ratio,
        greatest(avg(aic_vec_ratio), avg(aiv_vec_ratio)) AS vector_ratio,
        greatest(
            avg(aic_mte1_ratio), avg(aic_mte2_ratio), avg(aic_mte3_ratio), avg(aic_fixpipe_ratio),
            avg(aiv_mte2_ratio), avg(aiv_mte3_ratio)
        ) AS memory_ratio,
        greatest(avg(aic_scalar_ratio), avg(aiv_scalar_ratio)) AS scalar_ratio
    FROM kernels
    WHERE aic_mte2_ratio IS NOT NULL OR aiv_mte2_ratio IS NOT NULL
    GROUP BY run_name, capture_id, rank_id, device_id, op_type, input_shapes
)
SELECT
    run_name, capture_id, rank_id, device_id, op_type, input_shapes,
    CASE greatest(cube_ratio, vector_ratio, memory_ratio, scalar_ratio, bound_ratio)
        WHEN cube_ratio THEN 'cube'
        WHEN vector_ratio THEN 'vector'
        WHEN memory_ratio THEN 'memory'
        WHEN scalar_ratio THEN 'scalar'
        ELSE 'latency'
    END AS bound,
    count, total_ns, cube_ratio, vector_ratio, memory_ratio, scalar_ratio
FROM units CROSS JOIN params
ORDER BY total_ns DESC, run_name, rank_id, capture_id, device_id, op_type, input_shapes
