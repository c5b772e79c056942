-- from: l2_cache
SELECT
    device_id AS "Device_id",
    stream_id AS "Stream Id",
    task_id AS "Task Id",
    -- The vendor trusts the hit counters of these chips only.
    CASE WHEN chip IN ('Ascend910A', 'Ascend310P', 'chip 2', 'chip 3')
        THEN coalesce(hits / CAST(nullif(requests, 0) AS DOUBLE), 0)
    END AS "Hit Rate",
    coalesce(victims / CAST(nullif(requests, 0) AS DOUBLE), 0) AS "Victim Rate",
    name AS "Op Name"
FROM l2_cache
CROSS JOIN (SELECT chip FROM captures)
ORDER BY device_id, task_uid, stream_id, task_id
