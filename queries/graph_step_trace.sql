-- The phases of each run of a graph: one row per device, graph and iteration.
--
-- needs iterations: Only graph mode marks iterations. Record with msprof --task-time=on, or GE's
--   profiling option training_trace, with fp_point and bp_point.
-- column model_id: The graph.
-- column iteration_id: Its run, from 1.
-- column duration_ns: The iteration's length.
-- column data_augmentation_ns: From the end of the iteration before to the forward pass.
-- column forward_backward_ns: From the start of the forward pass to the end of the backward pass.
-- column refresh_ns: From there to the iteration's end.
-- column all_reduce_count: The number of gradient all-reduces.
-- column all_reduce_ns: Time with one of them running.
-- column get_next_ns: Time spent fetching a batch.
-- column start_ns: When the iteration began.
WITH marks AS (
    SELECT
        run_name, capture_id, device_id, model_id, iteration_id,
        count(*) FILTER (WHERE kind = 'all_reduce') AS all_reduce_count,
        union_length(start_ns, end_ns) FILTER (WHERE kind = 'all_reduce') AS all_reduce_ns,
        union_length(start_ns, end_ns) FILTER (WHERE kind = 'get_next') AS get_next_ns
    FROM step_marks
    GROUP BY run_name, capture_id, device_id, model_id, iteration_id
)
SELECT
    run_name, capture_id, rank_id, device_id, model_id, iteration_id,
    duration_ns, data_augmentation_ns, forward_backward_ns, refresh_ns,
    coalesce(all_reduce_count, 0) AS all_reduce_count,
    coalesce(all_reduce_ns, 0) AS all_reduce_ns,
    coalesce(get_next_ns, 0) AS get_next_ns,
    start_ns
FROM iterations LEFT JOIN marks USING (run_name, capture_id, device_id, model_id, iteration_id)
ORDER BY run_name, rank_id, capture_id, device_id, start_ns, model_id
