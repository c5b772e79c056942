-- from: llc_capacity
-- process: LLC of AI CPU
-- sort_index: 20
-- since: start
SELECT
    CASE core_type WHEN 'control' THEN 'LLC of Ctrl CPU' END AS process,
    CASE core_type WHEN 'control' THEN 21 END AS sort_index,
    device_id,
    'Core ' || (CAST(dense_rank() OVER (PARTITION BY device_id, core_type ORDER BY core_id) AS INT) - 1) AS name,
    time_ns,
    round(used_bytes / 1048576.0, 6) AS "Capacity(MB)"
FROM llc_capacity
WHERE core_type IS NOT NULL;
