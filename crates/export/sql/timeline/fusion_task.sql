-- from: fusion_tasks
-- process: Fusion Task
-- sort_index: 35
SELECT
    device_id,
    'Fusion ' || coalesce(unit, 'UNKNOWN') AS name,
    start_ns,
    duration_ns,
    0 AS tid,
    'Fusion Task' AS track,
    task_id AS "Task Id",
    accelerator_id AS "Acc Id",
    hardware_type AS "Task Type",
    coalesce(unit, 'UNKNOWN') AS "Fusion Task Type",
    mission_id AS "Mission Id",
    ccu_die_id AS "Ccu Die Id"
FROM fusion_tasks;
