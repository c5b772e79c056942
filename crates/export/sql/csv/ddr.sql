-- from: ddr
SELECT
    device_id AS "Device_id",
    'Average' AS "Metric",
    avg(coalesce(bandwidth_bytes_per_s, 0)) FILTER (WHERE direction = 'read') / 1048576 AS "Read(MB/s)",
    avg(coalesce(bandwidth_bytes_per_s, 0)) FILTER (WHERE direction = 'write') / 1048576 AS "Write(MB/s)"
FROM ddr
GROUP BY device_id
ORDER BY device_id
