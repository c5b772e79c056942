-- Each row of `comm_arrivals`, with a `collective_id` that it shares with its peers on other ranks,
-- and a `member` number for its device. Both are unique within a run.
WITH heads AS (
    SELECT
        run_name, capture_id, device_id, channel,
        align_collectives(
            channel,
            capture_id || ':' || device_id,
            coalesce(CAST(rank_id AS VARCHAR), capture_id) || ':' || device_id,
            position,
            start_ns + duration_ns,
            CASE WHEN is_point_to_point THEN 'point to point' ELSE coalesce(op_type, '') END
        ) OVER (PARTITION BY run_name) - position AS first_id
    FROM comm_arrivals
    WHERE position < 64
),
channels AS (
    SELECT
        run_name, capture_id, device_id, channel,
        min(first_id) AS first_id,
        CAST(dense_rank() OVER (PARTITION BY run_name ORDER BY capture_id, device_id) AS BIGINT) AS member
    FROM heads
    GROUP BY run_name, capture_id, device_id, channel
)
SELECT
    a.run_name, a.capture_id, a.rank_id, a.device_id, member, first_id + position AS collective_id, position,
    comm_op_id, start_ns, duration_ns, step_id, op_type, size_bytes, group_id, is_point_to_point,
    computing_before_ns, free_before_ns
FROM channels
JOIN comm_arrivals AS a USING (run_name, capture_id, device_id, channel)
