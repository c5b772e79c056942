-- The mean step of each rank. Beyond 64 ranks, each bar is the rank that waits least among its neighbours.
WITH devices AS (
    SELECT
        rank_id, device_id,
        avg(computing_ns) AS computing_ns,
        avg(exposed_communication_ns) AS exposed_communication_ns,
        avg(free_ns) AS idle_ns,
        ntile(64) OVER (ORDER BY rank_id, device_id) AS bar
    FROM step_breakdown
    WHERE NOT is_partial
    GROUP BY rank_id, device_id
)
SELECT coalesce('Rank ' || rank_id, 'NPU ' || device_id) AS label, computing_ns, exposed_communication_ns, idle_ns
FROM devices
QUALIFY row_number() OVER (PARTITION BY bar ORDER BY computing_ns + idle_ns DESC, rank_id, device_id) = 1
ORDER BY bar
