-- from: api_calls
-- process: CANN
-- sort_index: 7
SELECT
    CASE level
        WHEN 'acl' THEN 'AscendCL@'
        WHEN 'node' THEN 'Node@'
        WHEN 'model' THEN 'Model@'
        WHEN 'runtime' THEN 'Runtime@'
        WHEN 'communication' THEN 'Communication@'
        ELSE 'Api@'
    END || name AS name,
    start_ns,
    duration_ns,
    thread_id AS tid,
    'Thread ' || thread_id AS track,
    thread_id AS "Thread Id",
    coalesce(family, name) AS "Mode",
    level,
    CASE WHEN level = 'acl' THEN name ELSE '0' END AS id,
    coalesce(item, '0') AS item_id,
    call_id AS connection_id
FROM api_calls;

-- An arrow starts with its call...
SELECT 's' AS flow, call_id AS flow_id, start_ns AS time_ns, thread_id AS tid
FROM api_calls
LEFT JOIN (SELECT DISTINCT call_id, true AS copies FROM tasks WHERE runtime_type = 'MEMCPY_ASYNC') USING (call_id)
WHERE name IN ('aclrtRecordEvent', 'aclrtStreamWaitEvent')
    OR copies
    OR level = 'node' AND (SELECT is_native FROM _vendor_exporter);

-- ...but where the vendor exports in Python, a kernel's starts where the call submitted its task.
SELECT 's' AS flow, call_id AS flow_id, submit_ns AS time_ns, thread_id AS tid
FROM (
    SELECT DISTINCT call_id, submit_ns
    FROM tasks
    WHERE name IS NOT NULL AND (SELECT NOT is_native FROM _vendor_exporter)
)
JOIN api_calls USING (call_id);
