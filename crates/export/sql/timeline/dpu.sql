-- from: dpu_tasks
-- process: CANN
-- sort_index: 8
SELECT
    dpu_id AS device_id,
    'DPU ' || dpu_id AS label,
    name,
    start_ns,
    duration_ns,
    stream_id AS tid,
    'Stream ' || stream_id AS track,
    thread_id AS "Thread Id",
    stream_id AS "Physic Stream Id",
    task_id AS "Task Id",
    'AI_CPU' AS "Task Type"
FROM dpu_tasks
WHERE NOT is_communication;

SELECT
    dpu_id AS device_id,
    'DPU ' || dpu_id AS label,
    name,
    start_ns,
    duration_ns,
    stream_id AS tid,
    'Stream ' || stream_id AS track,
    thread_id AS "Thread Id",
    stream_id AS "Physic Stream Id",
    task_id AS "Task Id",
    coalesce(reduce_op, 'RESERVED') AS "OP Type",
    dpu_tasks.device_id AS "AI CPU Device Id",
    coalesce(aicpu_task_id, 4294967295) AS "AI CPU Task Id",
    coalesce(group_name, group_id) || '(' || group_id || ')' AS "Group Name",
    plane_id AS "Plane Id",
    coalesce(notify_id, '18446744073709551615') AS "Notify Id",
    estimate_ns / 1000 AS "Duration Estimated(us)",
    rank_count AS "Rank Size",
    coalesce(local_rank, 4294967295) AS "Src Rank",
    coalesce(remote_rank, 4294967295) AS "Dst Rank",
    coalesce(transport_type, 'RESERVED') AS "Transport Type",
    size_bytes AS "Size(Byte)",
    coalesce(size_bytes / CAST(nullif(duration_ns, 0) AS DOUBLE), 0) AS "Bandwidth(GB/s)",
    coalesce(dtype, 'RESERVED') AS "Data Type",
    coalesce(link_type, 'RESERVED') AS "Link Type",
    coalesce(rdma_type, 'RESERVED') AS "Rdma Type"
FROM dpu_tasks
WHERE is_communication;
