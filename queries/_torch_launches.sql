-- The device work that torch_npu ties to operators: kernels, collectives, copies and events.
--
-- column start_ns: When it began.
-- column end_ns: When it ended.
-- column core_type: A kernel's kind of core.
-- column step_id: The step whose work it is.
-- column torch_op_id: The operator that launched it.
-- column launch: Orders the launches of a capture. The work of one visit to the task queue shares it.
WITH work AS (
    SELECT
        run_name, capture_id, rank_id, device_id, start_ns, end_ns, core_type, step_id, call_id,
        name IS NOT NULL OR runtime_type = 'MEMCPY_ASYNC' AS is_always_tied
    FROM tasks
    WHERE NOT is_parent
    UNION ALL
    SELECT run_name, capture_id, rank_id, device_id, start_ns, end_ns, NULL, step_id, call_id, true
    FROM comm_ops
    WHERE NOT is_fused
),
calls AS (
    SELECT
        c.run_name, c.capture_id, c.call_id,
        c.name IN ('aclrtRecordEvent', 'aclrtStreamWaitEvent') AS is_event,
        CASE o.kind WHEN 'dequeue' THEN o.parent_op_id ELSE o.torch_op_id END AS torch_op_id,
        CASE o.kind WHEN 'dequeue' THEN o.start_ns ELSE c.start_ns END AS launch
    FROM api_calls c
    JOIN torch_ops o ON o.run_name = c.run_name AND o.capture_id = c.capture_id AND o.torch_op_id = c.torch_op_id
)
SELECT
    run_name, capture_id, rank_id, device_id, start_ns, end_ns, core_type, step_id, torch_op_id, launch
FROM work
LEFT JOIN calls USING (run_name, capture_id, call_id)
WHERE is_always_tied OR is_event
