-- from: aicpu_nodes
SELECT
    device_id AS "Device_id",
    micros(start_ns) AS "Timestamp(us)",
    name AS "Node",
    micros(compute_ns) AS "Compute_time(us)",
    micros(copy_ns) AS "Memcpy_time(us)",
    micros(duration_ns) AS "Task_time(us)",
    micros(dispatch_ns) AS "Dispatch_time(us)",
    micros(total_ns) AS "Total_time(us)",
    stream_id AS "Stream ID",
    task_id AS "Task ID"
FROM aicpu_nodes
ORDER BY device_id, start_ns, stream_id, task_id
