-- from: pcie
WITH samples AS (
    SELECT * FROM (SELECT *, max(time_ns) OVER (PARTITION BY device_id) AS latest_ns FROM pcie)
    -- The vendor shows the 910B's latest sample, and the other chips' mean.
    WHERE CASE (SELECT chip FROM captures)
        WHEN 'Ascend910B' THEN time_ns = latest_ns
        ELSE tx_posted_max_bytes_per_s >= tx_posted_min_bytes_per_s
    END
),
-- In the device's units: bytes per microsecond, or nanoseconds.
spreads AS (
    SELECT
        device_id, place, mode,
        CASE place WHEN 4 THEN 1e-3 ELSE 1e6 / 1048576 END AS unit,
        CASE place
            WHEN 1 THEN tx_posted_min_bytes_per_s / 1e6
            WHEN 2 THEN tx_non_posted_min_bytes_per_s / 1e6
            WHEN 3 THEN tx_completion_min_bytes_per_s / 1e6
            WHEN 4 THEN tx_latency_min_ns
            WHEN 5 THEN rx_posted_min_bytes_per_s / 1e6
            WHEN 6 THEN rx_non_posted_min_bytes_per_s / 1e6
            WHEN 7 THEN rx_completion_min_bytes_per_s / 1e6
        END AS lowest,
        CASE place
            WHEN 1 THEN tx_posted_max_bytes_per_s / 1e6
            WHEN 2 THEN tx_non_posted_max_bytes_per_s / 1e6
            WHEN 3 THEN tx_completion_max_bytes_per_s / 1e6
            WHEN 4 THEN tx_latency_max_ns
            WHEN 5 THEN rx_posted_max_bytes_per_s / 1e6
            WHEN 6 THEN rx_non_posted_max_bytes_per_s / 1e6
            WHEN 7 THEN rx_completion_max_bytes_per_s / 1e6
        END AS highest,
        CASE place
            WHEN 1 THEN tx_posted_avg_bytes_per_s / 1e6
            WHEN 2 THEN tx_non_posted_avg_bytes_per_s / 1e6
            WHEN 3 THEN tx_completion_avg_bytes_per_s / 1e6
            WHEN 4 THEN tx_latency_avg_ns
            WHEN 5 THEN rx_posted_avg_bytes_per_s / 1e6
            WHEN 6 THEN rx_non_posted_avg_bytes_per_s / 1e6
            WHEN 7 THEN rx_completion_avg_bytes_per_s / 1e6
        END AS mean
    FROM samples
    CROSS JOIN (
        VALUES
            (1, 'Tx_p_avg(MB/s)'),
            (2, 'Tx_np_avg(MB/s)'),
            (3, 'Tx_cpl_avg(MB/s)'),
            (4, 'Tx_latency_avg(us)'),
            (5, 'Rx_p_avg(MB/s)'),
            (6, 'Rx_np_avg(MB/s)'),
            (7, 'Rx_cpl_avg(MB/s)')
    ) AS modes (place, mode)
)
SELECT
    device_id AS "Device_id",
    mode AS "Mode",
    -- The vendor's mean takes in the device's mark for "not measured", unless that is all there is.
    CASE WHEN count(lowest) = 0 THEN 0 ELSE avg(coalesce(lowest, 1048575)) * unit END AS "Min",
    avg(highest) * unit AS "Max",
    avg(mean) * unit AS "Avg"
FROM spreads
GROUP BY device_id, place, mode, unit
ORDER BY device_id, place
