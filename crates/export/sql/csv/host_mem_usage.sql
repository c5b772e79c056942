-- from: host_memory
SELECT
    'host' AS "Device_id",
    total_bytes / 1024 AS "Total Memory(KB)",
    peak / 1024 AS "Peak Used Memory(KB)",
    recommended / 1024 AS "Recommend Memory(KB)"
FROM _host_peaks
CROSS JOIN (SELECT max(total_bytes) AS total_bytes FROM host_memory)
WHERE series = 'resident_bytes'
