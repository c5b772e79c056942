-- from: comm_ops, comm_tasks
-- sort_index: 12
SELECT
    'NPU ' || device_id || ' communication' AS folder, concat_ws(' ', 'Group', group_id) AS track, name, start_ns, end_ns,
    call_id AS from_call, torch_op_id AS from_op,
    comm_op_id, sequence, group_size, algorithm, dtype, size_bytes, step_id
FROM comm_ops;

SELECT
    'NPU ' || device_id || ' communication' AS folder, concat_ws(' ', 'Group', group_id, 'plane', plane_id) AS track,
    coalesce(name, 'Task') AS name, start_ns, end_ns,
    comm_op_id, remote_rank, remote_rank_id, link_type, transport_type, size_bytes
FROM comm_tasks;
