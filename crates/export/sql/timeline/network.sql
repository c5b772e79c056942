-- from: nic, roce
-- since: start
SELECT
    process, sort_index, device_id, 'Port ' || port_id || '/Rx' AS name, time_ns,
    round(coalesce(rx_bytes_per_s / nullif(link_mbit_per_s * 131072, 0), 0), 3) AS "Rx Bandwidth Efficiency",
    rx_packets_per_s AS "Rx Packets",
    coalesce(rx_errors / CAST(nullif(rx_packets, 0) AS DOUBLE), 0) AS "Rx Error Rate",
    coalesce(rx_drops / CAST(nullif(rx_packets, 0) AS DOUBLE), 0) AS "Rx Dropped Rate"
FROM (
    SELECT 'NIC' AS process, 21 AS sort_index, * FROM nic WHERE link_mbit_per_s > 0
    UNION ALL
    SELECT 'RoCE', 22, * FROM roce
);

SELECT
    process, sort_index, device_id, 'Port ' || port_id || '/Tx' AS name, time_ns,
    round(coalesce(tx_bytes_per_s / nullif(link_mbit_per_s * 131072, 0), 0), 3) AS "Tx Bandwidth Efficiency",
    tx_packets_per_s AS "Tx Packets",
    coalesce(tx_errors / CAST(nullif(tx_packets, 0) AS DOUBLE), 0) AS "Tx Error Rate",
    coalesce(tx_drops / CAST(nullif(tx_packets, 0) AS DOUBLE), 0) AS "Tx Dropped Rate"
FROM (
    SELECT 'NIC' AS process, 21 AS sort_index, * FROM nic WHERE link_mbit_per_s > 0
    UNION ALL
    SELECT 'RoCE', 22, * FROM roce
);
