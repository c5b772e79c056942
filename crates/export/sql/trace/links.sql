-- from: hccs, pcie, nic, roce, ub, sio, chip_transfer
-- sort_index: 23
SELECT
    'NPU ' || device_id || ' links' AS folder, 'HCCS' AS track, time_ns,
    rx_bytes_per_s, tx_bytes_per_s
FROM hccs;

SELECT
    'NPU ' || device_id || ' links' AS folder, 'PCIe' AS track, time_ns,
    rx_posted_avg_bytes_per_s, tx_posted_avg_bytes_per_s, tx_latency_avg_ns
FROM pcie;

SELECT
    'NPU ' || device_id || ' links' AS folder, 'NIC port ' || port_id AS track, time_ns,
    rx_bytes_per_s, tx_bytes_per_s
FROM nic;

SELECT
    'NPU ' || device_id || ' links' AS folder, 'RoCE port ' || port_id AS track, time_ns,
    rx_bytes_per_s, tx_bytes_per_s
FROM roce;

SELECT
    'NPU ' || device_id || ' links' AS folder, 'UB port ' || port_id AS track, time_ns,
    rx_bytes_per_s, tx_bytes_per_s
FROM ub;

SELECT
    'NPU ' || device_id || ' links' AS folder, 'SIO die ' || die_id AS track, time_ns,
    rx_data_bytes_per_s, tx_data_bytes_per_s
FROM sio;

SELECT
    'NPU ' || device_id || ' links' AS folder, concat_ws(' ', link, link_id, 'die ' || die_id) AS track, time_ns,
    read_level, write_level
FROM chip_transfer;
