-- from: nic, roce
-- since: start
WITH ways AS (
    SELECT *, CASE way WHEN 'Rx' THEN 1 END AS rx, CASE way WHEN 'Tx' THEN 1 END AS tx
    FROM _network_ports
    CROSS JOIN (VALUES ('Rx'), ('Tx')) AS counters (way)
    WHERE traffic = 'roce' OR link_mbit_per_s > 0
)
-- Each factor makes null of the other direction's arguments, which leaves them out.
SELECT
    CASE traffic WHEN 'nic' THEN 'NIC' ELSE 'RoCE' END AS process,
    CASE traffic WHEN 'nic' THEN 21 ELSE 22 END AS sort_index,
    device_id, 'Port ' || port_id || '/' || way AS name, time_ns,
    rx * round(coalesce(rx_efficiency, 0), 3) AS "Rx Bandwidth Efficiency",
    rx * rx_packets_per_s AS "Rx Packets",
    rx * coalesce(rx_errors / CAST(nullif(rx_packets, 0) AS DOUBLE), 0) AS "Rx Error Rate",
    rx * coalesce(rx_drops / CAST(nullif(rx_packets, 0) AS DOUBLE), 0) AS "Rx Dropped Rate",
    tx * round(coalesce(tx_efficiency, 0), 3) AS "Tx Bandwidth Efficiency",
    tx * tx_packets_per_s AS "Tx Packets",
    tx * coalesce(tx_errors / CAST(nullif(tx_packets, 0) AS DOUBLE), 0) AS "Tx Error Rate",
    tx * coalesce(tx_drops / CAST(nullif(tx_packets, 0) AS DOUBLE), 0) AS "Tx Dropped Rate"
FROM ways;
