-- from: tasks
-- process: Ascend Hardware
-- sort_index: 14
SELECT
    device_id,
    coalesce(name, nullif(runtime_type, 'FFTS_PLUS'), hardware_type) AS name,
    start_ns,
    duration_ns,
    stream_id AS tid,
    'Stream ' || stream_id AS track,
    coalesce(model_id, 4294967295) AS "Model Id",
    coalesce(core_type, nullif(nullif(runtime_type, 'FFTS_PLUS'), 'MEMCPY_ASYNC'), hardware_type) AS "Task Type",
    stream_id AS "Physic Stream Id",
    task_id AS "Task Id",
    batch_id AS "Batch Id",
    coalesce(context_id, 4294967295) AS "Subtask Id",
    coalesce(call_id, -1) AS connection_id,
    copy_bytes AS "size(B)",
    copy_bytes / CAST(nullif(duration_ns, 0) AS DOUBLE) AS "bandwidth(GB/s)",
    copy_direction AS operation
FROM tasks
WHERE NOT is_parent;

SELECT device_id, 'f' AS flow, coalesce(call_id, -1) AS flow_id, start_ns AS time_ns, stream_id AS tid
FROM tasks
LEFT JOIN (
    SELECT call_id, true AS is_event FROM api_calls WHERE name IN ('aclrtRecordEvent', 'aclrtStreamWaitEvent')
) USING (call_id)
WHERE NOT is_parent AND (name IS NOT NULL OR runtime_type = 'MEMCPY_ASYNC' OR is_event);
