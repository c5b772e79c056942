-- from: llc
WITH sums AS (
    SELECT
        device_id, direction,
        sum(CAST(accesses AS DOUBLE)) AS accesses,
        sum(CAST(hits AS DOUBLE)) AS hits,
        64e9 / 1048576 / nullif(max(time_ns) - min(time_ns), 0) AS line_rate
    FROM llc
    WHERE (SELECT chip FROM captures) = 'Ascend310'
    GROUP BY device_id, direction
),
metrics AS (
    SELECT
        device_id, direction, place, metric,
        CASE place WHEN 1 THEN accesses * line_rate WHEN 2 THEN 100 * hits / nullif(accesses, 0) ELSE hits * line_rate END AS value
    FROM sums
    CROSS JOIN (VALUES (1, 'BandWidth(MB/s)'), (2, 'Hit_Rate(%)'), (3, 'Hit_BandWidth(MB/s)')) AS names (place, metric)
)
SELECT
    device_id AS "Device_id",
    metric AS "Metric",
    coalesce(max(value) FILTER (WHERE direction = 'read'), 0) AS l3c_rd,
    coalesce(max(value) FILTER (WHERE direction = 'write'), 0) AS l3c_wr
FROM metrics
GROUP BY device_id, place, metric
ORDER BY device_id, place
