-- from: markers
SELECT
    coalesce(CAST(device.device_id AS VARCHAR), 'host') AS "Device_id",
    process_id AS pid,
    thread_id AS tid,
    category,
    kind AS event_type,
    payload_type,
    payload_value,
    micros(markers.start_ns) AS "Start_time(us)",
    micros(markers.end_ns) AS "End_time(us)",
    message_type,
    markers.name AS message,
    CASE WHEN markers.marker_id IS NOT NULL THEN coalesce(markers.domain, 'invalid') END AS domain,
    micros(device.start_ns) AS "Device Start_time(us)",
    micros(device.end_ns) AS "Device End_time(us)"
FROM markers
LEFT JOIN device_markers AS device ON device.marker_id = markers.marker_id
ORDER BY markers.start_ns, markers.marker_id, device.start_ns
