-- from: torch_ops
-- sort_index: 4
SELECT
    'PyTorch' AS folder, 'Thread ' || thread_id AS track, name, start_ns, end_ns,
    torch_op_id AS as_op, python_call_id AS from_python,
    module, input_shapes, input_dtypes, sequence_number, correlation_id, call_stack
FROM torch_ops
WHERE kind <> 'dequeue';
