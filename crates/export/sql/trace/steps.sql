-- from: steps
-- sort_index: 1
SELECT 'Steps' AS folder, coalesce('NPU ' || device_id, 'Host') AS track, 'Step ' || step_id AS name, start_ns, end_ns, source
FROM steps;
