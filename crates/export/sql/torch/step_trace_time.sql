-- from: overlap
WITH work AS (
    SELECT device_id, min(start_ns) AS start_ns, max(end_ns) AS end_ns FROM overlap GROUP BY device_id
),
-- Today's msprof also counts the time to copies and events before the first work and after the last.
-- Its databases and its exports up to early 2025 do not, so only a raw capture gets that.
other_tasks AS (
    SELECT device_id, min(start_ns) AS start_ns, max(end_ns) AS end_ns
    FROM tasks
    WHERE runtime_type NOT IN (
        'KERNEL_AICORE', 'KERNEL_AIVEC', 'KERNEL_MIX_AIC', 'KERNEL_MIX_AIV', 'FFTS_PLUS',
        'PROFILING_ENABLE', 'PROFILING_DISABLE'
    ) AND capture_id IN (SELECT capture_id FROM captures WHERE starts_with(sources, 'raw'))
    GROUP BY device_id
),
items AS (
    SELECT device_id, category, start_ns, end_ns FROM overlap
    UNION ALL
    SELECT device_id, 'bubble', start_ns, end_ns FROM comm_ops WHERE starts_with(name, 'hcom_receive')
    UNION ALL
    SELECT device_id, 'free', o.start_ns, w.start_ns FROM work w JOIN other_tasks o USING (device_id) WHERE o.start_ns < w.start_ns
    UNION ALL
    SELECT device_id, 'free', w.end_ns, o.end_ns FROM work w JOIN other_tasks o USING (device_id) WHERE w.end_ns < o.end_ns
),
-- An item counts, uncut, for the step in which it starts.
totals AS (
    SELECT
        device_id,
        vendor_step(micros(start_ns)) AS step_id,
        sum(CASE category WHEN 'computing' THEN end_ns - start_ns ELSE 0 END) AS computing_ns,
        sum(CASE category WHEN 'communication' THEN end_ns - start_ns ELSE 0 END) AS communication_ns,
        sum(CASE category WHEN 'exposed_communication' THEN end_ns - start_ns ELSE 0 END) AS exposed_ns,
        sum(CASE category WHEN 'free' THEN end_ns - start_ns ELSE 0 END) AS free_ns,
        sum(CASE category WHEN 'bubble' THEN end_ns - start_ns ELSE 0 END) AS bubble_ns,
        max(end_ns) - min(start_ns) AS span_ns,
        min(CASE WHEN category IN ('computing', 'communication') THEN start_ns END) AS first_work_ns
    FROM items
    GROUP BY 1, 2
),
host_steps AS (
    SELECT device_id, step_id, start_ns AS host_start_ns FROM steps WHERE source NOT IN ('user_step', 'graph_iteration')
)
SELECT
    device_id AS "Device_id",
    step_id AS "Step",
    computing_ns / 1000.0 AS "Computing",
    exposed_ns / 1000.0 AS "Communication(Not Overlapped)",
    (communication_ns - exposed_ns) / 1000.0 AS "Overlapped",
    communication_ns / 1000.0 AS "Communication",
    free_ns / 1000.0 AS "Free",
    (span_ns - bubble_ns) / 1000.0 AS "Stage",
    bubble_ns / 1000.0 AS "Bubble",
    greatest(exposed_ns - bubble_ns, 0) / 1000.0 AS "Communication(Not Overlapped and Exclude Receive)",
    coalesce(first_work_ns - coalesce(host_start_ns, (SELECT min(start_ns) FROM torch_ops)), 0) / 1000.0 AS "Preparing"
FROM totals
LEFT JOIN host_steps USING (device_id, step_id)
WHERE totals.step_id IS NOT NULL OR (SELECT count(*) FROM host_steps) = 0
ORDER BY "Device_id", "Step"
