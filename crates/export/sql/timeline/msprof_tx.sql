-- from: markers
-- process: msprof_tx
-- sort_index: 6
SELECT
    process_name AS process,
    name,
    start_ns,
    duration_ns,
    thread_id AS tid,
    'Thread ' || thread_id AS track,
    CAST(category AS VARCHAR) AS "Category",
    payload_type AS "Payload_type",
    payload_value AS "Payload_value",
    message_type AS "Message_type",
    kind AS event_type,
    CASE WHEN marker_id IS NOT NULL THEN coalesce(domain, 'invalid') END AS domain
FROM markers
JOIN (SELECT process_name, coalesce(start_ns, 0) AS began_ns FROM captures) ON start_ns >= began_ns;

SELECT
    process_name AS process,
    's' AS flow,
    'MsTx' AS cat,
    'MsTx_' || (marker_id + 4000000001) AS name,
    CAST(marker_id + 4000000001 AS VARCHAR) AS flow_id,
    start_ns AS time_ns,
    thread_id AS tid
FROM markers
JOIN (SELECT process_name, coalesce(start_ns, 0) AS began_ns FROM captures) ON start_ns >= began_ns
WHERE marker_id IS NOT NULL;
