-- from: ub
-- process: Ub
-- sort_index: 33
SELECT
    device_id,
    'UB Port' || CASE WHEN port_id < 10 THEN '00' WHEN port_id < 100 THEN '0' ELSE '' END || port_id AS name,
    time_ns,
    rx_bytes_per_s / 1048576 AS "bandwidth_rx(MB/s)",
    tx_bytes_per_s / 1048576 AS "bandwidth_tx(MB/s)"
FROM ub;
