-- from: comm_ops
SELECT
    device_id AS "Device_id",
    op_type AS "OP Type",
    count(*) AS "Count",
    micros(sum(duration_ns)) AS "Total Time(us)",
    micros(min(duration_ns)) AS "Min Time(us)",
    avg(duration_ns) / 1000 AS "Avg Time(us)",
    micros(max(duration_ns)) AS "Max Time(us)",
    100.0 * sum(duration_ns) / nullif(sum(sum(duration_ns)) OVER (PARTITION BY device_id), 0) AS "Ratio(%)"
FROM comm_ops
WHERE op_type IS NOT NULL AND NOT is_fused
GROUP BY device_id, op_type
ORDER BY device_id, sum(duration_ns) DESC, op_type
