-- from: markers
-- sort_index: 2
SELECT 'Markers' AS folder, concat_ws(' ', 'Thread', thread_id) AS track, name, start_ns, end_ns, domain, marker_id
FROM markers;
