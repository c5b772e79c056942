-- from: hccs
SELECT device_id AS "Device_id", mode AS "Mode", max(rate) AS "Max", min(rate) AS "Min", avg(rate) AS "Average"
FROM (
    SELECT device_id, 'Tx (MB/s)' AS mode, tx_bytes_per_s / 1048576 AS rate FROM hccs
    UNION ALL
    SELECT device_id, 'Rx (MB/s)', rx_bytes_per_s / 1048576 FROM hccs
)
GROUP BY device_id, mode
ORDER BY device_id, mode DESC
