-- Why each device was idle: one row per device, cause and call. The rows add up to its free time.
-- The table `idle_gaps` lists each gap.
--
-- needs kernels: Record with msprof --task-time=on, or torch_npu's ProfilerActivity.NPU.
-- needs torch_ops: To tell Python from the framework and its queue, record with torch_npu's
--   ProfilerActivity.CPU.
-- needs python_calls: To name Python functions, record with with_stack=True; to see garbage
--   collections, with gc_detect_threshold.
-- column cause: As in `idle_gaps`, or `short_gaps` for all that are too short to be listed there.
-- column call: The call, or device task, in which the time went.
-- column python_frame: The innermost Python function around it.
-- column count: The number of gaps.
-- column total_ns: Their summed length.
-- column total_ratio: That sum, as a share of the device's free time.
-- column max_ns: The longest.
-- column max_step_id: The step that the longest delays.
WITH listed AS (
    SELECT
        run_name, capture_id, rank_id, device_id, cause, call, python_frame,
        count(*) AS count,
        sum(duration_ns) AS total_ns,
        max(duration_ns) AS max_ns,
        first_value(step_id ORDER BY duration_ns DESC, step_id) AS max_step_id
    FROM idle_gaps
    GROUP BY run_name, capture_id, rank_id, device_id, cause, call, python_frame
),
-- This row holds all free time at first; the listed gaps are then taken out of it.
free AS (
    SELECT run_name, capture_id, rank_id, device_id, 'short_gaps' AS cause, sum(free_ns) AS free_ns
    FROM step_times
    GROUP BY run_name, capture_id, rank_id, device_id
),
causes AS (
    SELECT
        run_name, capture_id, rank_id, device_id, cause, call, python_frame, count, max_ns, max_step_id,
        coalesce(total_ns, free_ns - coalesce(sum(total_ns) OVER device, 0)) AS total_ns,
        sum(free_ns) OVER device AS free_ns
    FROM (SELECT * FROM listed UNION ALL BY NAME SELECT * FROM free)
    WINDOW device AS (PARTITION BY run_name, capture_id, rank_id, device_id)
)
SELECT
    run_name, capture_id, rank_id, device_id, cause, call, python_frame, count, total_ns,
    total_ns / CAST(free_ns AS DOUBLE) AS total_ratio,
    max_ns, max_step_id
FROM causes
WHERE total_ns > 0
ORDER BY total_ns DESC, run_name, rank_id, capture_id, device_id, cause, call, python_frame
