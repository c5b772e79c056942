-- from: device_markers
-- sort_index: 11
SELECT
    'NPU ' || device_id || ' markers' AS folder, concat_ws(' ', 'Stream', stream_id) AS track,
    coalesce(name, 'Marker') AS name, start_ns, end_ns, domain, marker_id
FROM device_markers;
