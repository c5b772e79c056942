-- The device work that torch_npu ties to operators: kernels, collectives, copies and events. With
-- the task queue on, it misses what an operator launches directly.
--
-- column start_ns: When it began.
-- column end_ns: When it ended.
-- column core_type: A kernel's kind of core.
-- column step_id: The step whose work it is.
-- column torch_op_id: The operator that launched it.
-- column launch_ns: When its launch began. The work of one visit to the task queue shares it.
WITH work AS (
    SELECT
        run_name, capture_id, rank_id, device_id, start_ns, end_ns, step_id, call_id,
        core_type, torch_op_id, launch_ns, false AS may_be_event
    FROM kernels
    WHERE is_described
    UNION ALL
    SELECT
        run_name, capture_id, rank_id, device_id, start_ns, end_ns, step_id, call_id,
        NULL, torch_op_id, launch_ns, false
    FROM comm_ops
    WHERE NOT is_fused
    UNION ALL
    SELECT
        run_name, capture_id, rank_id, device_id, start_ns, end_ns, step_id, call_id,
        NULL, torch_op_id, NULL, runtime_type IS DISTINCT FROM 'MEMCPY_ASYNC'
    FROM tasks
    WHERE name IS NULL AND NOT is_parent
),
queues AS (
    SELECT DISTINCT run_name, capture_id, true AS has_queue FROM torch_ops WHERE kind = 'dequeue'
),
calls AS (
    SELECT
        c.run_name, c.capture_id, c.call_id,
        c.name IN ('aclrtRecordEvent', 'aclrtStreamWaitEvent') AS is_event,
        o.kind <> 'dequeue' AND q.has_queue AS is_missed,
        CASE o.kind WHEN 'dequeue' THEN o.start_ns ELSE c.start_ns END AS called_ns
    FROM api_calls c
    JOIN torch_ops o ON o.run_name = c.run_name AND o.capture_id = c.capture_id AND o.torch_op_id = c.torch_op_id
    LEFT JOIN queues q ON q.run_name = c.run_name AND q.capture_id = c.capture_id
)
SELECT
    run_name, capture_id, rank_id, device_id, start_ns, end_ns, core_type, step_id, torch_op_id,
    coalesce(called_ns, launch_ns) AS launch_ns
FROM work
LEFT JOIN calls USING (run_name, capture_id, call_id)
WHERE (is_event OR NOT may_be_event) AND is_missed IS NOT true
