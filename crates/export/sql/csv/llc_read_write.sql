-- from: llc
WITH caches AS (
    -- The vendor's means include a zero for what is unknown, such as the first throughput.
    SELECT
        device_id, direction, cache_id,
        100 * avg(round(coalesce(hit_ratio, 0), 3)) AS hits,
        avg(coalesce(throughput_bytes_per_s, 0)) / 1048576 AS throughput
    FROM llc
    WHERE (SELECT chip FROM captures) IS DISTINCT FROM 'Ascend310'
    GROUP BY device_id, direction, cache_id
)
SELECT
    device_id AS "Device_id",
    direction AS "Mode",
    coalesce(CAST(cache_id AS VARCHAR), 'Average') AS "Task",
    hits AS "Hit Rate(%)",
    throughput AS "Throughput(MB/s)"
FROM (
    SELECT * FROM caches
    UNION ALL
    SELECT device_id, direction, NULL AS cache_id, avg(hits), avg(throughput) FROM caches GROUP BY device_id, direction
)
ORDER BY device_id, cache_id NULLS FIRST
