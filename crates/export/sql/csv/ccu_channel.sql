-- from: ccu_channels
-- A packet of 4096 bytes per nanosecond is 3906250 MB/s.
SELECT
    device_id AS "Device_id",
    channel_id AS "Channel Id",
    micros(time_ns) AS "Timestamp(us)",
    coalesce(3906250 / CAST(nullif(min_delay_ns, 0) AS DOUBLE), 0) AS "Max Bandwidth(MB/s)",
    coalesce(3906250 / CAST(nullif(max_delay_ns, 0) AS DOUBLE), 0) AS "Min Bandwidth(MB/s)",
    coalesce(3906250 / CAST(nullif(avg_delay_ns, 0) AS DOUBLE), 0) AS "Avg Bandwidth(MB/s)"
FROM ccu_channels
ORDER BY device_id, time_ns, die_id, channel_id
