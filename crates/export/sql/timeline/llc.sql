-- from: llc
-- process: LLC
-- sort_index: 27
-- since: start
SELECT
    device_id,
    'LLC ' || cache_id || CASE direction WHEN 'read' THEN ' Read/' ELSE ' Write/' END || counter AS name,
    time_ns,
    -- A fraction, whatever its name says.
    CASE counter WHEN 'Hit Rate' THEN round(coalesce(hit_ratio, 0), 3) END AS "Hit Rate(%)",
    CASE counter WHEN 'Throughput' THEN round(coalesce(throughput_bytes_per_s, 0) / 1048576, 3) END AS "Throughput(MB/s)"
FROM llc
CROSS JOIN (VALUES ('Hit Rate'), ('Throughput')) AS counters (counter)
WHERE (SELECT chip FROM captures) IS DISTINCT FROM 'Ascend310';
