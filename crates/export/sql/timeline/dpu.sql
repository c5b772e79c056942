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
    CASE WHEN NOT is_communication THEN 'AI_CPU' END AS "Task Type",
    -- The rest is null for a kernel, and so left out.
    coalesce(reduce_op, reserved) AS "OP Type",
    dpu_tasks.device_id AS "AI CPU Device Id",
    coalesce(aicpu_task_id, no_id) AS "AI CPU Task Id",
    coalesce(group_name, group_id) || '(' || group_id || ')' AS "Group Name",
    plane_id AS "Plane Id",
    coalesce(notify_id, no_notify) AS "Notify Id",
    estimate_ns / 1000 AS "Duration Estimated(us)",
    rank_count AS "Rank Size",
    coalesce(local_rank, no_id) AS "Src Rank",
    coalesce(remote_rank, no_id) AS "Dst Rank",
    coalesce(transport_type, reserved) AS "Transport Type",
    size_bytes AS "Size(Byte)",
    coalesce(size_bytes / CAST(nullif(duration_ns, 0) AS DOUBLE), no_rate) AS "Bandwidth(GB/s)",
    coalesce(dtype, reserved) AS "Data Type",
    coalesce(link_type, reserved) AS "Link Type",
    coalesce(rdma_type, reserved) AS "Rdma Type"
FROM dpu_tasks
LEFT JOIN (VALUES ('RESERVED', 4294967295, '18446744073709551615', 0.0)) AS placeholders (reserved, no_id, no_notify, no_rate)
    ON is_communication;
