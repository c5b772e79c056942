-- from: api_calls
-- sort_index: 6
SELECT
    'CANN' AS folder, 'Thread ' || thread_id AS track, name, start_ns, end_ns,
    call_id AS as_call, torch_op_id AS from_op, level, item
FROM api_calls;
