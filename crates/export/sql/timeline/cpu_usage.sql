-- from: host_cpu
-- process: CPU Usage
-- sort_index: 9
SELECT 'CPU ' || cpu_id AS name, time_ns, round(100 * sum(busy_ratio), 6) AS "Usage(%)"
FROM host_cpu
WHERE time_ns >= (SELECT max(start_ns) FROM captures)
GROUP BY time_ns, cpu_id
-- More than that is the work of threads that came from other CPUs.
HAVING round(100 * sum(busy_ratio), 6) <= 100;

SELECT 'CPU Avg' AS name, time_ns, round(100 * sum(busy_ratio) / cpu_count, 6) AS "Usage(%)"
FROM host_cpu
WHERE time_ns >= (SELECT max(start_ns) FROM captures) AND cpu_count IS NOT NULL
GROUP BY time_ns, cpu_count;
