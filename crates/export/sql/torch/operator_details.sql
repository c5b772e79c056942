-- from: torch_ops
WITH own_work AS (
    SELECT
        torch_op_id,
        sum(end_ns - start_ns) AS device_ns,
        sum(CASE core_type WHEN 'AI_CORE' THEN end_ns - start_ns ELSE 0 END) AS core_ns
    FROM _torch_launches
    GROUP BY torch_op_id
),
children AS (
    SELECT outer_op_id AS torch_op_id, sum(duration_ns) AS children_ns FROM torch_ops GROUP BY outer_op_id
),
operators AS (
    SELECT
        torch_op_id, start_ns, end_ns, duration_ns, name, input_shapes, call_stack,
        coalesce(device_ns, 0) AS device_ns, coalesce(core_ns, 0) AS core_ns
    FROM torch_ops
    LEFT JOIN own_work USING (torch_op_id)
    WHERE kind = 'operator'
),
-- An operator's descendants are those that begin before it ends, so its total is what a running
-- sum gains between its two edges.
edges AS (
    SELECT torch_op_id, start_ns AS time_ns, -1 AS sign, device_ns, core_ns FROM operators
    UNION ALL
    SELECT torch_op_id, end_ns, 1, 0, 0 FROM operators
),
running AS (
    SELECT
        torch_op_id,
        sign * (sum(device_ns) OVER so_far - device_ns) AS device_ns,
        sign * (sum(core_ns) OVER so_far - core_ns) AS core_ns
    FROM edges
    WINDOW so_far AS (ORDER BY time_ns, sign, torch_op_id ROWS UNBOUNDED PRECEDING)
),
totals AS (
    SELECT torch_op_id, sum(device_ns) AS device_total_ns, sum(core_ns) AS core_total_ns FROM running GROUP BY torch_op_id
)
SELECT
    name AS "Name",
    replace(input_shapes, ';', ';' || chr(13) || chr(10)) AS "Input Shapes",
    replace(call_stack, ';', ';' || chr(13) || chr(10)) AS "Call Stack",
    (duration_ns - coalesce(children_ns, 0)) / 1000.0 AS "Host Self Duration(us)",
    duration_ns / 1000.0 AS "Host Total Duration(us)",
    device_ns / 1000.0 AS "Device Self Duration(us)",
    device_total_ns / 1000.0 AS "Device Total Duration(us)",
    core_ns / 1000.0 AS "Device Self Duration With AICore(us)",
    core_total_ns / 1000.0 AS "Device Total Duration With AICore(us)"
FROM operators o
JOIN totals ON totals.torch_op_id = o.torch_op_id
LEFT JOIN children ON children.torch_op_id = o.torch_op_id
WHERE name NOT LIKE '%ProfilerStep#%'
ORDER BY o.torch_op_id
