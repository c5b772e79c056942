-- from: comm_ops, comm_tasks
-- process: Communication
-- sort_index: 16
SELECT
    o.device_id,
    name,
    start_ns,
    duration_ns,
    tid,
    track,
    coalesce(group_size, 4294967295) AS rank_size,
    coalesce(call_id, -1) AS connection_id,
    coalesce(model_id, 4294967295) AS "model id",
    coalesce(dtype, 'N/A') AS data_type,
    coalesce(algorithm, 'N/A') AS alg_type,
    coalesce(element_count, 4294967295) AS count,
    CASE WHEN is_relayed THEN 'yes' ELSE 'no' END AS relay,
    CASE WHEN is_retried THEN 'yes' ELSE 'no' END AS retry
FROM _vendor_comm_tracks AS k
JOIN comm_ops AS o ON o.device_id = k.device_id AND coalesce(group_id, '') = group_key AND o.is_fused = k.is_fused;

SELECT o.device_id, 'f' AS flow, coalesce(call_id, -1) AS flow_id, start_ns AS time_ns, tid
FROM _vendor_comm_tracks AS k
JOIN comm_ops AS o ON o.device_id = k.device_id AND coalesce(group_id, '') = group_key AND o.is_fused = k.is_fused;

SELECT
    c.device_id,
    name,
    start_ns,
    duration_ns,
    tid + plane_id + 1 AS tid,
    'Plane ' || plane_id AS track,
    coalesce(notify_id, CASE rdma_type WHEN 'RDMA_SEND_PAYLOAD' THEN '4294967295' ELSE '18446744073709551615' END) AS notify_id,
    estimate_ns / 1000 AS "duration estimated(us)",
    stream_id AS "stream id",
    task_id AS "task id",
    coalesce(context_id, 4294967295) AS "context id",
    name AS "task type",
    coalesce(local_rank, 4294967295) AS "src rank",
    coalesce(remote_rank, 4294967295) AS "dst rank",
    coalesce(transport_type, 'INVALID_TYPE') AS "transport type",
    size_bytes AS "size(Byte)",
    coalesce(dtype, 'INVALID_TYPE') AS "data type",
    coalesce(link_type, 'INVALID_TYPE') AS "link type",
    coalesce(size_bytes / CAST(nullif(coalesce(transfer_ns, duration_ns), 0) AS DOUBLE), 0) AS "bandwidth(GB/s)",
    coalesce(o.model_id, 4294967295) AS "model id"
FROM comm_tasks AS c
LEFT JOIN (SELECT comm_op_id, is_fused, model_id FROM comm_ops) AS o USING (comm_op_id)
LEFT JOIN (SELECT task_uid, stream_id, task_id, context_id FROM tasks) USING (task_uid)
JOIN _vendor_comm_tracks AS k
    ON c.device_id = k.device_id AND coalesce(group_id, '') = group_key AND (o.is_fused IS TRUE) = k.is_fused
WHERE plane_id IS NOT NULL;
