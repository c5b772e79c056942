-- from: core_frequency
-- process: AI Core Freq
-- sort_index: 15
WITH changes AS (
    SELECT * FROM core_frequency JOIN devices USING (device_id) WHERE die_id IS NULL
),
ends AS (
    SELECT
        device_id, start_ns, end_ns,
        coalesce(last_value(frequency_mhz ORDER BY time_ns) FILTER (WHERE time_ns < start_ns), rated_frequency_mhz) AS first_mhz,
        last_value(frequency_mhz ORDER BY time_ns) AS last_mhz
    FROM changes
    GROUP BY device_id, start_ns, end_ns, rated_frequency_mhz
)
SELECT device_id, 'AI Core Freq' AS name, time_ns, frequency_mhz AS "MHz" FROM changes WHERE time_ns >= start_ns
UNION ALL
SELECT device_id, 'AI Core Freq', start_ns, first_mhz FROM ends
UNION ALL
SELECT device_id, 'AI Core Freq', end_ns, last_mhz FROM ends WHERE end_ns IS NOT NULL;

SELECT device_id, 'AI Core Freq Die ' || die_id AS name, time_ns, frequency_mhz AS "MHz"
FROM core_frequency
WHERE die_id IS NOT NULL;
