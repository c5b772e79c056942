-- Each network port over its whole recording, under the vendor's headers.
SELECT
    traffic,
    device_id AS "Device_id",
    micros(min(time_ns)) AS "Timestamp(us)",
    CAST(first_value(link_mbit_per_s ORDER BY time_ns) AS DOUBLE) AS "Bandwidth(MB/s)",
    100 * avg(rx_efficiency) AS "Rx Bandwidth efficiency(%)",
    avg(rx_packets_per_s) AS "rxPacket/s",
    100.0 * (max(rx_errors) - min(rx_errors)) / nullif(max(rx_packets) - min(rx_packets), 0) AS "rxError rate(%)",
    100.0 * (max(rx_drops) - min(rx_drops)) / nullif(max(rx_packets) - min(rx_packets), 0) AS "rxDropped rate(%)",
    100 * avg(tx_efficiency) AS "Tx Bandwidth efficiency(%)",
    avg(tx_packets_per_s) AS "txPacket/s",
    100.0 * (max(tx_errors) - min(tx_errors)) / nullif(max(tx_packets) - min(tx_packets), 0) AS "txError rate(%)",
    100.0 * (max(tx_drops) - min(tx_drops)) / nullif(max(tx_packets) - min(tx_packets), 0) AS "txDropped rate(%)",
    port_id AS "funcId"
FROM _network_ports
GROUP BY run_name, capture_id, traffic, device_id, port_id
