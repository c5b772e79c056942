-- from: host_disk
-- process: Disk Usage
-- sort_index: 12
SELECT 'Disk Usage' AS name, time_ns, round(100 * coalesce(io_wait_ratio, 0), 6) AS "Usage(%)"
FROM host_disk
WHERE time_ns >= (SELECT max(start_ns) FROM captures);
