-- from: iterations, step_marks
WITH numbered_reduces AS (
    SELECT *, row_number() OVER (PARTITION BY device_id, model_id, iteration_id ORDER BY start_ns) AS nth
    FROM step_marks
    WHERE kind = 'all_reduce'
),
steps AS (
    SELECT
        device_id, model_id, iteration_id, iteration_id AS number, end_ns AS step_end_ns, duration_ns AS step_ns,
        forward_start_ns, backward_end_ns, forward_backward_ns, refresh_ns,
        -- On the chips that the vendor exports in C++, the first forward pass has waited for no time.
        coalesce(
            data_augmentation_ns,
            CASE WHEN forward_start_ns IS NOT NULL AND chip IN ('Ascend910B', 'Ascend950') THEN 0 END
        ) AS data_augmentation_ns
    FROM iterations
    CROSS JOIN (SELECT chip FROM captures)
    UNION ALL
    SELECT device_id, coalesce(model_id, 4294967295), NULL, step_id, end_ns, duration_ns, NULL, NULL, NULL, NULL, NULL
    FROM step_marks
    WHERE kind = 'user_step'
)
SELECT
    device_id AS "Device_id",
    number AS "Iteration ID",
    micros(max(forward_start_ns)) AS "FP Start(us)",
    micros(max(backward_end_ns)) AS "BP End(us)",
    micros(step_end_ns) AS "Iteration End(us)",
    micros(max(step_ns)) AS "Iteration Time(us)",
    micros(max(forward_backward_ns)) AS "FP to BP Time(us)",
    micros(max(refresh_ns)) AS "Iteration Refresh(us)",
    micros(max(data_augmentation_ns)) AS "Data Aug Bound(us)",
    model_id AS "Model ID"
    {reduce_columns}
FROM steps
LEFT JOIN numbered_reduces USING (device_id, model_id, iteration_id)
GROUP BY device_id, model_id, number, step_end_ns
ORDER BY device_id, step_end_ns
