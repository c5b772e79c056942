-- from: hccs
-- process: HCCS
-- sort_index: 20
-- since: start
SELECT device_id, 'Tx' AS name, time_ns, round(tx_bytes_per_s / 1048576, 3) AS "Tx(MB/s)" FROM hccs;

SELECT device_id, 'Rx' AS name, time_ns, round(rx_bytes_per_s / 1048576, 3) AS "Rx(MB/s)" FROM hccs;
