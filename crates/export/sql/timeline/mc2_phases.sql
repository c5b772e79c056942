-- from: mc2_phases
-- process: Ascend Hardware
-- sort_index: 14
SELECT
    device_id,
    name || ' ' || turn AS name,
    start_ns,
    duration_ns,
    stream_id AS tid,
    'Stream ' || stream_id AS track,
    stream_id AS "Physic Stream Id",
    task_id AS "Task Id"
FROM mc2_phases;
