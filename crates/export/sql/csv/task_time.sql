-- from: tasks
WITH with_context_0 AS (
    SELECT DISTINCT device_id, stream_id, task_id, batch_id, true AS has_context_0
    FROM tasks
    WHERE context_id = 0
)
SELECT
    device_id AS "Device_id",
    binary_name AS kernel_name,
    coalesce(core_type, nullif(runtime_type, 'FFTS_PLUS'), hardware_type) AS kernel_type,
    -- The 950 logs no stream, so a task that the host did not record has none.
    coalesce(stream_id, 65535) AS stream_id,
    task_id,
    micros(duration_ns) AS "task_time(us)",
    micros(start_ns) AS "task_start(us)",
    micros(end_ns) AS "task_stop(us)"
FROM tasks
LEFT JOIN with_context_0 USING (device_id, stream_id, task_id, batch_id)
-- Context 0 stands for its whole FFTS+ task.
WHERE has_context_0 IS NULL OR context_id = 0
ORDER BY device_id, start_ns, task_uid
