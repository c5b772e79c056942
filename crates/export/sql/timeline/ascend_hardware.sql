-- from: tasks
-- process: Ascend Hardware
-- sort_index: 14
SELECT
    device_id,
    coalesce(name, nullif(runtime_type, 'FFTS_PLUS'), hardware_type) AS name,
    start_ns,
    duration_ns,
    coalesce(logical_stream_id, stream_id, 65535) AS tid,
    'Stream ' || coalesce(logical_stream_id, stream_id, 65535) AS track,
    coalesce(model_id, 4294967295) AS "Model Id",
    coalesce(core_type, nullif(nullif(runtime_type, 'FFTS_PLUS'), 'MEMCPY_ASYNC'), hardware_type) AS "Task Type",
    coalesce(stream_id, 65535) AS "Physic Stream Id",
    task_id AS "Task Id",
    batch_id AS "Batch Id",
    coalesce(context_id, 4294967295) AS "Subtask Id",
    coalesce(call_id, -1) AS connection_id,
    simt_grid AS "Grid Dim",
    simt_block AS "Block Dim",
    copy_bytes AS "size(B)",
    copy_bytes / CAST(nullif(duration_ns, 0) AS DOUBLE) AS "bandwidth(GB/s)",
    copy_direction AS operation
FROM tasks
LEFT JOIN (SELECT stream_id AS carrier_id, logical_stream_id FROM logical_streams) ON stream_id = carrier_id
WHERE NOT is_parent;

SELECT
    device_id,
    'f' AS flow,
    coalesce(call_id, -1) AS flow_id,
    start_ns AS time_ns,
    coalesce(logical_stream_id, stream_id, 65535) AS tid
FROM tasks
LEFT JOIN (SELECT stream_id AS carrier_id, logical_stream_id FROM logical_streams) ON stream_id = carrier_id
LEFT JOIN (
    SELECT call_id, true AS is_event FROM api_calls WHERE name IN ('aclrtRecordEvent', 'aclrtStreamWaitEvent')
) USING (call_id)
WHERE NOT is_parent AND (name IS NOT NULL OR runtime_type = 'MEMCPY_ASYNC' OR is_event);
