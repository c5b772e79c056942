-- from: block_details
-- process: Block Detail
-- sort_index: 34
-- Of a kernel's blocks on each kind of core, only the first and the last to start are drawn.
WITH ranked AS (
    SELECT
        *,
        row_number() OVER (PARTITION BY task_uid, core ORDER BY start_ns, block_id, sub_block_id) AS place,
        count(*) OVER (PARTITION BY task_uid, core) AS places
    FROM block_details
)
SELECT
    device_id,
    'Stream ' || coalesce(stream_id, 65535) || ' ' || coalesce(name, '') AS name,
    start_ns,
    duration_ns,
    tid,
    track,
    coalesce(stream_id, 65535) AS "Physic Stream Id",
    task_id AS "Task Id",
    0 AS "Batch Id",
    4294967295 AS "Subtask Id",
    core_id AS "Core Id"
FROM ranked
JOIN (SELECT task_uid, name FROM tasks) USING (task_uid)
JOIN (
    VALUES
        ('cube', true, 1, 'AIC Earliest'),
        ('cube', false, 2, 'AIC Latest'),
        ('vector', true, 3, 'AIV Earliest'),
        ('vector', false, 4, 'AIV Latest')
) AS lanes (core, is_first, tid, track) USING (core)
WHERE place = CASE WHEN is_first THEN 1 ELSE places END;
