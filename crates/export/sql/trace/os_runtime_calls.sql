-- from: os_runtime_calls
-- sort_index: 7
SELECT 'OS runtime' AS folder, concat_ws(' ', 'Thread', thread_id) AS track, name, start_ns, end_ns, kind
FROM os_runtime_calls;
