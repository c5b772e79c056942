-- from: os_runtime_calls
SELECT
    'host' AS "Device_id",
    process_id AS "Process ID",
    thread_id AS "Thread ID",
    name AS "Name",
    -- In spite of its name, it is a fraction.
    sum(duration_ns) / CAST(nullif(sum(sum(duration_ns)) OVER (), 0) AS DOUBLE) AS "Time(%)",
    micros(sum(duration_ns)) AS "Time(us)",
    count(*) AS "Count",
    avg(duration_ns) / 1000 AS "Avg(us)",
    micros(max(duration_ns)) AS "Max(us)",
    micros(min(duration_ns)) AS "Min(us)"
FROM _msprof_os_calls
CROSS JOIN (SELECT process_id FROM captures)
GROUP BY process_id, thread_id, name
ORDER BY "Time(us)" DESC, thread_id, name
