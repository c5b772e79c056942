-- from: voltage
-- process: Voltage Info
-- sort_index: 16
WITH ends AS (
    SELECT device_id, rail, end_ns, last_value(voltage_mv ORDER BY time_ns) AS voltage_mv
    FROM voltage JOIN devices USING (device_id)
    WHERE end_ns IS NOT NULL
    GROUP BY device_id, rail, end_ns
)
SELECT
    device_id, CASE rail WHEN 'bus' THEN 'Bus Voltage' ELSE 'Aicore Voltage' END AS name, time_ns,
    CAST(voltage_mv AS BIGINT) AS "mV"
FROM (SELECT device_id, rail, time_ns, voltage_mv FROM voltage UNION ALL SELECT * FROM ends);
