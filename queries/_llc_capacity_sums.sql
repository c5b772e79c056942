-- What the vendor reports of the 310's cache for each type of core: sums over all samples.
WITH cores AS (
    SELECT
        run_name, capture_id, device_id, core_type,
        row_number() OVER (PARTITION BY run_name, capture_id, device_id, core_type ORDER BY core_id) AS place,
        sum(used_bytes / 1024.0) AS kb
    FROM llc_capacity
    GROUP BY run_name, capture_id, device_id, core_type, core_id
)
SELECT
    core_type,
    device_id AS "Device_id",
    'Used Capacity of LLC' AS "Metric",
    max(kb) FILTER (WHERE place = 1) AS "CPU0(KB)",
    max(kb) FILTER (WHERE place = 2) AS "CPU1(KB)",
    max(kb) FILTER (WHERE place = 3) AS "CPU2(KB)",
    max(kb) FILTER (WHERE place = 4) AS "CPU3(KB)",
    sum(kb) AS "Total(KB)"
FROM cores
GROUP BY run_name, capture_id, device_id, core_type
