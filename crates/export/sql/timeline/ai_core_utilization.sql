-- from: core_samples
-- process: AI Core Utilization
-- sort_index: 20
SELECT device_id, 'Core ' || core_id AS name, time_ns, 100 * utilization AS "Utilization(%)"
FROM core_samples
WHERE core = 'cube';

-- The n-th samples of all cores are averaged, and drawn at the time of the core that began last.
SELECT
    device_id,
    'Average' AS name,
    last_value(time_ns ORDER BY first_ns, core_id) AS time_ns,
    100 * avg(utilization) AS "Utilization(%)"
FROM (
    SELECT
        *,
        row_number() OVER (PARTITION BY device_id, core_id ORDER BY time_ns) AS round_number,
        min(time_ns) OVER (PARTITION BY device_id, core_id) AS first_ns
    FROM core_samples
    WHERE core = 'cube'
)
GROUP BY device_id, round_number;
