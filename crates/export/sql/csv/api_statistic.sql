-- from: api_calls
SELECT
    'host' AS "Device_id",
    level AS "Level",
    name AS "API Name",
    micros(total_ns) AS "Time(us)",
    count AS "Count",
    mean_ns / 1000 AS "Avg(us)",
    micros(min_ns) AS "Min(us)",
    micros(max_ns) AS "Max(us)",
    power(stddev_ns / 1000, 2) AS "Variance"
FROM api_statistics
ORDER BY level, name
