-- from: ub
SELECT
    device_id AS "Device_id",
    port_id AS "PortId",
    micros(time_ns) AS "TimeStamp",
    CAST(rx_bytes_per_s / 1048576 AS BIGINT) AS "UBRxPortBandWidth(MB/s)",
    CAST(tx_bytes_per_s / 1048576 AS BIGINT) AS "UBTxPortBandWidth(MB/s)"
FROM ub
ORDER BY device_id, time_ns, port_id
