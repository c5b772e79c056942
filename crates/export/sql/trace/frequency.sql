-- from: core_frequency, low_power
-- sort_index: 21
SELECT 'NPU ' || device_id || ' frequency' AS folder, concat_ws(' ', 'AI Core', 'die ' || die_id) AS track, time_ns, frequency_mhz
FROM core_frequency;

SELECT 'NPU ' || device_id || ' frequency' AS folder, 'Low power die ' || die_id AS track, time_ns, frequency_mhz
FROM low_power;
