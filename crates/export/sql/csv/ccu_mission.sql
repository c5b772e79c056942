-- from: ccu_missions
WITH records AS (
    SELECT
        device_id, mission_id, stream_id, task_id,
        max(instruction_id) FILTER (WHERE kind = 'loop_group') AS loop_id,
        max(start_ns) FILTER (WHERE kind = 'loop_group') AS loop_start_ns,
        max(duration_ns) FILTER (WHERE kind = 'loop_group') AS loop_ns,
        max(instruction_id) FILTER (WHERE kind = 'wait') AS wait_id
    FROM ccu_missions
    GROUP BY device_id, mission_id, stream_id, task_id
),
-- A wait has a row for each of the 16 possible peers.
peers AS (
    SELECT records.*, counter_zero_ns, CAST(value AS INT) AS remote_rank
    FROM records
    JOIN devices ON devices.device_id = records.device_id
    JOIN range(16) ON wait_id IS NOT NULL OR value = 0
)
SELECT
    device_id AS "Device_id",
    coalesce(stream_id, 65535) AS "Stream ID",
    task_id AS "Task Id",
    coalesce(loop_id, 0) AS "Instruction ID",
    -- Where there is no loop, the vendor prints the time of tick 0.
    micros(coalesce(loop_start_ns, counter_zero_ns)) AS "Instruction Start Time(us)",
    micros(coalesce(loop_ns, 0)) AS "Instruction Duration(us)",
    coalesce(wait_id, 0) AS "Notify Instruction ID",
    remote_rank AS "Notify Rank ID",
    micros(coalesce(duration_ns, 0)) AS "Notify Duration(us)"
FROM peers
LEFT JOIN ccu_waits USING (device_id, mission_id, remote_rank)
ORDER BY device_id, mission_id, remote_rank DESC
