-- from: iterations, step_marks
-- process: Ascend Hardware
-- sort_index: 14
SELECT
    device_id,
    'Iteration ' || iteration_id AS name,
    'Iteration Time' AS cat,
    start_ns,
    duration_ns,
    70000 + coalesce(model_id, -1) AS tid,
    'Step Trace(Model ID:' || coalesce(model_id, 4294967295) || ')' AS track,
    iteration_id AS "Iteration ID",
    coalesce(CAST(micros(forward_start_ns) AS VARCHAR), 'N/A') AS "FP Start",
    coalesce(CAST(micros(backward_end_ns) AS VARCHAR), 'N/A') AS "BP End",
    CAST(micros(end_ns) AS VARCHAR) AS "Iteration End",
    micros(duration_ns) AS "Iteration Time(us)"
FROM (
    SELECT device_id, model_id, iteration_id, start_ns, end_ns, duration_ns, forward_start_ns, backward_end_ns
    FROM iterations
    UNION ALL
    SELECT device_id, model_id, step_id, start_ns, end_ns, duration_ns, NULL, NULL FROM step_marks WHERE kind = 'user_step'
);

SELECT
    device_id,
    'FP_BP Time ' || iteration_id AS name,
    'FP_BP Time' AS cat,
    forward_start_ns AS start_ns,
    forward_backward_ns AS duration_ns,
    70000 + model_id AS tid,
    iteration_id AS "Iteration ID",
    CAST(micros(forward_start_ns) AS VARCHAR) AS "FP Start",
    CAST(micros(backward_end_ns) AS VARCHAR) AS "BP End",
    micros(forward_backward_ns) AS "FP_BP Time(us)"
FROM iterations
WHERE forward_backward_ns IS NOT NULL;

SELECT
    device_id,
    'Iteration Refresh ' || iteration_id AS name,
    'Iteration Refresh' AS cat,
    backward_end_ns AS start_ns,
    refresh_ns AS duration_ns,
    70000 + model_id AS tid,
    iteration_id AS "Iteration ID",
    CAST(micros(backward_end_ns) AS VARCHAR) AS "BP End",
    CAST(micros(end_ns) AS VARCHAR) AS "Iteration End",
    micros(refresh_ns) AS "Iteration Refresh(us)"
FROM iterations
WHERE forward_backward_ns IS NOT NULL;

-- The wait for input is an arrow, from one iteration to the forward pass of the next.
SELECT
    device_id,
    flow,
    'Data_aug Bound' AS cat,
    'Data_aug Bound ' || (iteration_id - CASE flow WHEN 't' THEN 1 ELSE 0 END) AS name,
    'Data_aug Bound ' || device_id || '_' || (70000 + model_id) AS flow_id,
    CASE flow WHEN 't' THEN forward_start_ns ELSE backward_end_ns + coalesce(data_augmentation_ns, 0) / 2 END AS time_ns,
    70000 + model_id AS tid,
    CASE flow WHEN 't' THEN iteration_id END AS "Iteration ID",
    micros(CASE flow WHEN 's' THEN coalesce(data_augmentation_ns, 0) END) AS "Data_aug Bound(us)"
FROM iterations
CROSS JOIN (VALUES ('t'), ('s')) AS ends (flow)
WHERE forward_backward_ns IS NOT NULL;

SELECT
    device_id,
    'Reduce_' || iteration_id || '_' || nth AS name,
    'Reduce' AS cat,
    start_ns,
    duration_ns,
    70000 + model_id AS tid,
    nth,
    iteration_id AS "Iteration ID",
    CAST(start_ns AS VARCHAR) AS "Reduce Start {nth}",
    CAST(end_ns AS VARCHAR) AS "Reduce End {nth}"
FROM (
    SELECT *, CAST(row_number() OVER (ORDER BY device_id, model_id, iteration_id, stream_start_ns, start_ns) AS BIGINT) - 1 AS nth
    FROM (
        SELECT *, min(start_ns) OVER (PARTITION BY device_id, model_id, iteration_id, stream_id) AS stream_start_ns
        FROM step_marks
        WHERE kind = 'all_reduce'
    )
);

SELECT
    device_id,
    'GetNext' AS name,
    'GetNext Time' AS cat,
    start_ns,
    duration_ns,
    70000 + model_id AS tid,
    CAST(micros(start_ns) AS VARCHAR) AS "GetNext Start",
    CAST(micros(end_ns) AS VARCHAR) AS "GetNext End",
    micros(duration_ns) AS "GetNext Time(us)"
FROM step_marks
WHERE kind = 'get_next';
