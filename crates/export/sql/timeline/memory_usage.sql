-- from: host_memory
-- process: Memory Usage
-- sort_index: 10
SELECT 'Memory Usage' AS name, previous_ns AS time_ns, round(100 * CAST(resident_bytes AS DOUBLE) / total_bytes, 6) AS "Usage(%)"
-- The vendor draws each sample from the time of the one before.
FROM (SELECT *, lag(time_ns) OVER (ORDER BY time_ns) AS previous_ns FROM host_memory)
WHERE previous_ns >= (SELECT max(start_ns) FROM captures) AND total_bytes IS NOT NULL;
