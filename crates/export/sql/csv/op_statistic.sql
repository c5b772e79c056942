-- from: kernels
WITH counted AS (
    SELECT *, 100.0 * total_ns / sum(total_ns) OVER (PARTITION BY device_id) AS percent
    FROM op_type_statistics
    WHERE op_type IS NOT NULL AND core_type NOT IN ('COMMUNICATION', 'HCCL_AI_CPU')
)
SELECT
    device_id AS "Device_id",
    op_type AS "OP Type",
    core_type AS "Core Type",
    count AS "Count",
    micros(total_ns) AS "Total Time(us)",
    micros(min_ns) AS "Min Time(us)",
    mean_ns / 1000 AS "Avg Time(us)",
    micros(max_ns) AS "Max Time(us)",
    percent AS "Ratio(%)"
FROM counted
WHERE core_type NOT IN ('WRITE_BACK', 'INVALID')
ORDER BY device_id, total_ns DESC, op_type, core_type
