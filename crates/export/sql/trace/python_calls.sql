-- from: python_calls
-- sort_index: 3
SELECT
    'Python' AS folder,
    CASE kind WHEN 'gc' THEN 'Garbage collection' ELSE concat_ws(' ', 'Thread', thread_id) END AS track,
    name, start_ns, end_ns, python_call_id AS as_python
FROM python_calls;
