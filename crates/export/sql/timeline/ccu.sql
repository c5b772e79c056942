-- from: ccu_missions
-- process: CCU
-- sort_index: 30
WITH missions AS (
    SELECT *, max(kind) OVER (PARTITION BY device_id, mission_id) AS drawn_kind FROM ccu_missions
),
-- The vendor draws only the wait of a record that has both, and only the last run of an instruction.
runs AS (
    SELECT
        *,
        row_number() OVER (
            PARTITION BY device_id, kind, task_id, instruction_id
            ORDER BY CASE kind WHEN 'wait' THEN end_ns END DESC, mission_id DESC
        ) AS from_last
    FROM missions
    WHERE kind = drawn_kind
)
SELECT
    device_id,
    CASE kind WHEN 'wait' THEN 'Wait' ELSE 'LoopGroup' END AS name,
    start_ns,
    duration_ns,
    'Communication' AS track,
    coalesce(stream_id, 65535) AS "Physic Stream Id",
    task_id AS "Task Id",
    CASE kind WHEN 'loop_group' THEN instruction_id END AS "Instruction ID",
    CASE kind WHEN 'wait' THEN instruction_id END AS "Notify Instruction ID",
    remote_rank AS "Notify Rank ID",
    die_id AS "Die Id",
    size_bytes AS "Data Size",
    CAST(size_bytes AS DOUBLE) / 1048576 / nullif(duration_ns, 0) * 1000000000 AS "Bandwidth (MB/s)",
    reduce_op AS "Reduce Op Type",
    input_dtype AS "Input Data Type",
    output_dtype AS "Output Data Type",
    signal_mask AS "Mask",
    slowest_channel_id AS "Maximum Delay Channel",
    CAST(round(slowest_channel_delay_ns * counter_mhz / 1000) AS BIGINT) AS "Maximum Channel Delay"
FROM runs
JOIN (SELECT device_id, start_ns AS began_ns, counter_mhz FROM devices) USING (device_id)
WHERE from_last = 1 AND start_ns >= began_ns;
