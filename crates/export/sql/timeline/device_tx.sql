-- from: device_markers
-- process: Ascend Hardware
-- sort_index: 14
SELECT
    device_id,
    name,
    start_ns,
    duration_ns,
    stream_id AS tid,
    'Stream ' || stream_id AS track,
    stream_id AS "Physic Stream Id",
    task_id AS "Task Id"
FROM device_markers
LEFT JOIN (SELECT device_id, start_ns AS began_ns FROM devices) USING (device_id)
WHERE start_ns >= coalesce(began_ns, 0);

SELECT
    device_id,
    'f' AS flow,
    'MsTx' AS cat,
    'MsTx_' || (marker_id + 4000000001) AS name,
    CAST(marker_id + 4000000001 AS VARCHAR) AS flow_id,
    start_ns AS time_ns,
    stream_id AS tid
FROM device_markers
LEFT JOIN (SELECT device_id, start_ns AS began_ns FROM devices) USING (device_id)
WHERE start_ns >= coalesce(began_ns, 0) AND marker_id IS NOT NULL;
