-- from: host_disk
SELECT
    'host' AS "Device_id",
    reading.peak / 1024 AS "Peak Disk Read(KB/s)",
    reading.recommended / 1024 AS "Recommend Disk Read(KB/s)",
    writing.peak / 1024 AS "Peak Disk Write(KB/s)",
    writing.recommended / 1024 AS "Recommend Disk Write(KB/s)"
FROM _host_peaks AS reading
CROSS JOIN _host_peaks AS writing
WHERE reading.series = 'read_bytes_per_s' AND writing.series = 'write_bytes_per_s'
