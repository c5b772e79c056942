-- from: llc
-- process: LLC Bandwidth
-- sort_index: 20
-- since: start
WITH samples AS (
    -- The vendor divides by the time to the next sample, and the last one by the first such time.
    SELECT *, coalesce(lead(time_ns) OVER series - time_ns, nth_value(time_ns, 2) OVER series - min(time_ns) OVER series) AS ns
    FROM llc
    WHERE (SELECT chip FROM captures) = 'Ascend310'
    WINDOW series AS (PARTITION BY device_id, direction ORDER BY time_ns)
),
scaled AS (
    SELECT *, 64e9 / 1048576 / ns AS line_rate FROM samples
)
SELECT
    device_id, CASE direction WHEN 'read' THEN 'LLC/Read' ELSE 'LLC/Write' END AS name, time_ns,
    round(accesses * line_rate, 6) AS "BandWidth(MB/s)",
    round(100 * coalesce(hit_ratio, 0), 6) AS "Hit Rate(%)",
    round(hits * line_rate, 6) AS "Hit BandWidth(MB/s)"
FROM scaled;
