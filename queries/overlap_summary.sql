-- Where each device's time went: computing, exposed communication or idle. The three add up to the
-- time from its first work to its last.
--
-- needs kernels: Record with msprof --task-time=on, or torch_npu's ProfilerActivity.NPU.
-- column duration_ns: From the first kernel or collective to the last.
-- column computing_ns: Time with a kernel running.
-- column communication_ns: Time with a collective running, hidden or not.
-- column exposed_communication_ns: The part of it with no kernel running.
-- column free_ns: Time with neither.
-- column computing_ratio: Computing, as a share of the duration.
-- column overlap_ratio: The share of communication that computing hides.
WITH totals AS (
    SELECT
        run_name, capture_id, rank_id, device_id,
        sum(computing_ns) AS computing_ns,
        sum(communication_ns) AS communication_ns,
        sum(exposed_communication_ns) AS exposed_communication_ns,
        sum(free_ns) AS free_ns
    FROM step_times
    WHERE duration_ns > 0
    GROUP BY run_name, capture_id, rank_id, device_id
)
SELECT
    run_name, capture_id, rank_id, device_id,
    computing_ns + exposed_communication_ns + free_ns AS duration_ns,
    computing_ns, communication_ns, exposed_communication_ns, free_ns,
    computing_ns / CAST(computing_ns + exposed_communication_ns + free_ns AS DOUBLE) AS computing_ratio,
    1 - exposed_communication_ns / CAST(nullif(communication_ns, 0) AS DOUBLE) AS overlap_ratio
FROM totals
ORDER BY run_name, rank_id, capture_id, device_id
