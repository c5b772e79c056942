-- from: os_runtime_calls
-- process: OS Runtime API
-- sort_index: 13
SELECT name, start_ns, duration_ns, thread_id AS tid, 'Thread ' || thread_id AS track
FROM _msprof_os_calls
WHERE start_ns >= began_ns;
