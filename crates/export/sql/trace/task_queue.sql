-- from: torch_ops
-- sort_index: 5
SELECT
    'Task queue' AS folder, 'Thread ' || thread_id AS track, name, start_ns, end_ns,
    torch_op_id AS as_op, parent_op_id AS from_op, correlation_id
FROM torch_ops
WHERE kind = 'dequeue';
