-- The tracks of the vendor's Communication process. A group's operators have one, and the tasks of
-- its plane p lie p + 1 tracks below. Its MC2 operators have tracks of their own.
--
-- column group_key: The group's id, or empty if that is unknown.
-- column tid: The number of the operators' track.
-- column track: Its name.
WITH planes AS (
    SELECT run_name, capture_id, comm_op_id, max(plane_id) AS last_plane
    FROM comm_tasks
    GROUP BY run_name, capture_id, comm_op_id
),
heights AS (
    SELECT
        run_name, capture_id, rank_id, device_id, group_id, is_fused,
        CAST(coalesce(max(last_plane), 0) AS BIGINT) + 2 AS height
    FROM comm_ops
    LEFT JOIN planes USING (run_name, capture_id, comm_op_id)
    GROUP BY run_name, capture_id, rank_id, device_id, group_id, is_fused
)
SELECT
    run_name, capture_id, rank_id, device_id, is_fused,
    coalesce(h.group_id, '') AS group_key,
    sum(height) OVER (PARTITION BY h.run_name, h.capture_id ORDER BY device_id, group_name, h.group_id, is_fused) - height AS tid,
    concat('Group ' || coalesce(group_name, h.group_id) || ' ', CASE WHEN is_fused THEN 'Aicpu ' END, 'Communication') AS track
FROM heights AS h
LEFT JOIN (SELECT run_name, capture_id, group_id, group_name FROM comm_groups) USING (run_name, capture_id, group_id)
