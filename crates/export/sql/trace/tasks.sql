-- from: tasks
-- sort_index: 10
SELECT
    'NPU ' || device_id || ' streams' AS folder, concat_ws(' ', 'Stream', stream_id) AS track,
    coalesce(name, runtime_type, hardware_type, 'Task') AS name, start_ns, end_ns,
    call_id AS from_call, torch_op_id AS from_op,
    task_uid, coalesce(core_type, hardware_type) AS type, step_id, model_id, copy_bytes, copy_direction
FROM tasks;
