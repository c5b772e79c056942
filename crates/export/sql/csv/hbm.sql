-- from: hbm
WITH units AS (
    -- The vendor's means include a zero for the first sample.
    SELECT
        device_id, unit_id,
        avg(coalesce(bandwidth_bytes_per_s, 0)) FILTER (WHERE direction = 'read') / 1048576 AS reads,
        avg(coalesce(bandwidth_bytes_per_s, 0)) FILTER (WHERE direction = 'write') / 1048576 AS writes
    FROM hbm
    GROUP BY device_id, unit_id
)
SELECT
    device_id AS "Device_id",
    coalesce(CAST(unit_id AS VARCHAR), 'Average') AS "Metric",
    coalesce(reads, 0) AS "Read(MB/s)",
    coalesce(writes, 0) AS "Write(MB/s)"
FROM (SELECT * FROM units UNION ALL SELECT device_id, NULL AS unit_id, avg(reads), avg(writes) FROM units GROUP BY device_id)
ORDER BY device_id, unit_id NULLS FIRST
