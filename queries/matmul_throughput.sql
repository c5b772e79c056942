-- How fast matrix multiplications run: one row per device, operator type and shapes. The sizes come
-- from the left operand and the result, so they hold whether or not an operand is transposed.
-- In the FRACTAL_NZ format they include the padding to whole tiles.
--
-- needs kernels: Record with msprof --task-time=l1, or torch_npu's ProfilerLevel.Level1.
-- column op_type: The operator's type.
-- column input_shapes: Its inputs' shapes.
-- column dtype: The left operand's data type.
-- column batch: The number of products in one run.
-- column m: The rows of a result.
-- column n: Its columns.
-- column k: The length of the sum behind each of its elements.
-- column count: The number of runs.
-- column total_ns: Their summed duration.
-- column tflop_per_s: 2 × batch × m × n × k operations per run, in 10^12 per second.
-- column cube_ratio: The average share of cycles with the matrix unit busy, if it was recorded.
WITH runs AS (
    SELECT
        run_name, capture_id, rank_id, device_id, op_type,
        input_shapes, input_dtypes, input_formats, output_shapes, output_formats,
        count(*) AS count,
        sum(duration_ns) AS total_ns,
        avg(aic_mac_ratio) AS cube_ratio
    FROM kernels
    WHERE op_type ILIKE '%matmul%'
    GROUP BY
        run_name, capture_id, rank_id, device_id, op_type,
        input_shapes, input_dtypes, input_formats, output_shapes, output_formats
),
-- Dimensions from the last to the first. FRACTAL_NZ stores [m, n] as [n / n0, m / m0, m0, n0].
tensors AS (
    SELECT
        *,
        array_reverse(TRY_CAST(string_to_array(split_part(input_shapes, ';', 1), ',') AS DOUBLE[])) AS operand,
        array_reverse(TRY_CAST(string_to_array(split_part(output_shapes, ';', 1), ',') AS DOUBLE[])) AS result,
        input_formats LIKE 'FRACTAL_NZ%' AS operand_is_tiled,
        output_formats LIKE 'FRACTAL_NZ%' AS result_is_tiled
    FROM runs
    -- Fused kernels also communicate, and their operands are shards.
    WHERE regexp_like(op_type, '^(weight)?(quant)?(batch|grouped)?matmul(v\d+)?$', 'i')
),
sides AS (
    SELECT
        *,
        CASE WHEN result_is_tiled THEN result[2] * result[3] ELSE result[2] END AS m,
        CASE WHEN result_is_tiled THEN result[1] * result[4] ELSE result[1] END AS n,
        CASE
            -- With one result, all of the operand goes into it, however its rows are grouped.
            WHEN cardinality(result) = 2 THEN array_product(operand)
            WHEN operand_is_tiled THEN operand[1] * operand[2] * operand[3] * operand[4]
            ELSE operand[1] * operand[2]
        END AS m_times_k
    FROM tensors
),
sizes AS (
    SELECT
        *,
        m_times_k / m AS k,
        -- The groups of a grouped product share one operand between them.
        CASE WHEN op_type ILIKE '%grouped%' THEN 1 ELSE array_product(result) / (m * n) END AS batch
    FROM sides
    WHERE m > 0 AND n > 0 AND m_times_k > 0 AND m_times_k % m = 0
)
SELECT
    run_name, capture_id, rank_id, device_id, op_type, input_shapes,
    split_part(input_dtypes, ';', 1) AS dtype,
    TRY_CAST(batch AS BIGINT) AS batch,
    TRY_CAST(m AS BIGINT) AS m,
    TRY_CAST(n AS BIGINT) AS n,
    TRY_CAST(k AS BIGINT) AS k,
    count, total_ns,
    2 * batch * m * n * k * count / nullif(total_ns, 0) / 1000 AS tflop_per_s,
    cube_ratio
FROM sizes
ORDER BY total_ns DESC, run_name, rank_id, capture_id, device_id, op_type, input_shapes, dtype
