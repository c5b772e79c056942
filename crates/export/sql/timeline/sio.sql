-- from: sio
-- process: SIO
-- sort_index: 28
-- since: start
WITH rates AS (
    SELECT
        device_id, name, time_ns, die_id,
        coalesce(chip LIKE 'Ascend950%', false) AS is_950,
        CASE name
            WHEN 'req_rx' THEN rx_request_bytes_per_s
            WHEN 'rsp_rx' THEN rx_response_bytes_per_s
            WHEN 'snp_rx' THEN rx_snoop_bytes_per_s
            WHEN 'dat_rx' THEN rx_data_bytes_per_s
            WHEN 'req_tx' THEN tx_request_bytes_per_s
            WHEN 'rsp_tx' THEN tx_response_bytes_per_s
            WHEN 'snp_tx' THEN tx_snoop_bytes_per_s
            WHEN 'dat_tx' THEN tx_data_bytes_per_s
        END / 1048576 AS rate
    FROM sio
    CROSS JOIN (SELECT chip FROM captures)
    CROSS JOIN (
        VALUES ('req_rx'), ('rsp_rx'), ('snp_rx'), ('dat_rx'), ('req_tx'), ('rsp_tx'), ('snp_tx'), ('dat_tx')
    ) AS counters (name)
)
SELECT
    device_id, name, time_ns,
    max(rate) FILTER (WHERE NOT is_950 AND die_id = 0) AS "die 0",
    max(rate) FILTER (WHERE NOT is_950 AND die_id = 1) AS "die 1",
    max(rate) FILTER (WHERE is_950 AND die_id = 0) AS "D-DIE0",
    max(rate) FILTER (WHERE is_950 AND die_id = 2) AS "U-DIE0",
    max(rate) FILTER (WHERE is_950 AND die_id = 3) AS "U-DIE1"
FROM rates
GROUP BY device_id, name, time_ns;
