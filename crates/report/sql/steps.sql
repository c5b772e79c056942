-- Each step, as the mean over ranks. Beyond 64 steps, each bar is the longest step among its neighbours.
WITH means AS (
    SELECT
        step_id,
        avg(duration_ns) AS duration_ns,
        avg(computing_ns) AS computing_ns,
        avg(exposed_communication_ns) AS exposed_communication_ns,
        avg(free_ns) AS idle_ns,
        ntile(64) OVER (ORDER BY step_id) AS bar
    FROM step_breakdown
    WHERE NOT is_partial AND step_id IS NOT NULL
    GROUP BY step_id
)
SELECT 'Step ' || step_id AS label, computing_ns, exposed_communication_ns, idle_ns
FROM means
QUALIFY row_number() OVER (PARTITION BY bar ORDER BY duration_ns DESC, step_id) = 1
ORDER BY bar
