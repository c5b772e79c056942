-- How much longer than normal each device computed and idled in each whole step. Normal is what the
-- devices of the same pipeline stage take: their median or, between two, the better.
WITH declared AS (
    SELECT run_name, capture_id, min(local_rank) AS stage FROM comm_groups WHERE role = 'pp' GROUP BY run_name, capture_id
),
-- Without a declared stage, the first sends before it receives, and the middle ones have two partners.
inferred AS (
    SELECT
        run_name, capture_id, device_id,
        first_value(op_type ORDER BY start_ns) || count(DISTINCT channel) AS stage
    FROM comm_arrivals
    WHERE is_point_to_point AND position < 64
    GROUP BY run_name, capture_id, device_id
),
steps AS (
    SELECT
        s.run_name, s.capture_id, rank_id, s.device_id,
        coalesce(CAST(d.stage AS VARCHAR), i.stage, '') AS stage,
        coalesce(step_id, -1) AS step_key,
        duration_ns, computing_ns, free_ns, comm_op_count,
        -- Captures without steps differ in length, so compare the time between two collectives.
        computing_ns / CAST(comm_op_count AS DOUBLE) AS computing,
        free_ns / CAST(comm_op_count AS DOUBLE) AS free
    FROM step_times AS s
    LEFT JOIN declared AS d ON d.run_name = s.run_name AND d.capture_id = s.capture_id
    LEFT JOIN inferred AS i ON i.run_name = s.run_name AND i.capture_id = s.capture_id AND i.device_id = s.device_id
    WHERE comm_op_count > 0 AND NOT is_partial
),
comparable AS (
    SELECT
        *,
        median(computing) OVER device AS usual_computing,
        median(free) OVER device AS usual_free
    FROM (SELECT *, max(comm_op_count) OVER (PARTITION BY run_name, stage, step_key) AS most_ops FROM steps)
    WHERE comm_op_count >= 0.98 * most_ops
    WINDOW device AS (PARTITION BY run_name, capture_id, device_id)
),
excesses AS (
    SELECT
        *,
        comm_op_count * (computing - CASE count(*) OVER peers
            WHEN 1 THEN usual_computing
            WHEN 2 THEN min(computing) OVER peers
            ELSE median(computing) OVER peers
        END) AS slow_ns,
        comm_op_count * (free - CASE
            WHEN count(*) OVER peers <= 2 THEN min(usual_free) OVER peers
            ELSE median(usual_free) OVER peers
        END) AS stall_ns
    FROM comparable
    WINDOW peers AS (PARTITION BY run_name, stage, step_key)
)
SELECT
    run_name, capture_id, rank_id, device_id, step_key, duration_ns, computing_ns, free_ns,
    -- Anything less is noise.
    CASE WHEN slow_ns > 0.03 * computing_ns THEN slow_ns ELSE 0 END AS slow_ns,
    CASE WHEN stall_ns > 0.03 * duration_ns THEN stall_ns ELSE 0 END AS stall_ns
FROM excesses
