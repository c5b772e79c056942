-- from: host_cpu
SELECT
    'host' AS "Device_id",
    cpu_count AS "Total Cpu Numbers",
    count(DISTINCT cpu_id) AS "Occupied Cpu Numbers",
    count(DISTINCT CASE WHEN busy_ratio > 0 THEN cpu_id END) AS "Recommend Cpu Numbers"
FROM (SELECT cpu_count, cpu_id, sum(busy_ratio) AS busy_ratio FROM host_cpu GROUP BY cpu_count, time_ns, cpu_id)
WHERE round(busy_ratio, 8) <= 1
GROUP BY cpu_count
