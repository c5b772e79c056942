-- from: qos
-- process: QoS
-- sort_index: 29
-- since: start
WITH rates AS (
    SELECT device_id, 'QoS ' || name AS name, time_ns, die_id, CAST(bandwidth_bytes_per_s / 1048576 AS BIGINT) AS rate
    FROM qos
)
SELECT
    device_id, name, time_ns,
    max(rate) FILTER (WHERE die_id IS NULL) AS value,
    max(rate) FILTER (WHERE die_id = 0) AS "die 0",
    max(rate) FILTER (WHERE die_id = 1) AS "die 1"
FROM rates
GROUP BY device_id, name, time_ns;
