-- Which communication computing fails to hide: one row per device, group and operator type. Kernels
-- that compute and communicate (MC2, MoE dispatch and combine) are a kind of their own: they count as
-- computing elsewhere, but waiting hides in them. Where two rows run at once, the time counts for both.
--
-- needs comm_ops: Record a distributed job with msprof --hccl=on, or torch_npu's ProfilerActivity.NPU.
-- column kind: `collective`, `point_to_point`, `fused_kernel`, or `fused_transfer`: a fused
--   kernel's communication, where it is recorded apart.
-- column role: What the group is for, such as `tp`, `dp`, `pp` or `ep`. Only torch_npu records it.
-- column group_id: The group, in `comm_groups`.
-- column op_type: The operators' type.
-- column count: The number of operators.
-- column size_bytes: Their summed size.
-- column communication_ns: Time with one of them running.
-- column exposed_ns: The part of it with no kernel running; for fused kernels, with no ordinary one.
-- column exposed_ratio: That part, as a share of the device's whole time.
-- column overlap_ratio: The share of their time that is hidden.
WITH totals AS (
    SELECT
        run_name, capture_id, rank_id, device_id, kind, group_id, op_type,
        sum(op_count) AS count,
        sum(size_bytes) AS size_bytes,
        sum(communication_ns) AS communication_ns,
        sum(exposed_ns) AS exposed_ns
    FROM step_communication
    GROUP BY run_name, capture_id, rank_id, device_id, kind, group_id, op_type
),
roles AS (
    SELECT run_name, capture_id, group_id, min(role) AS role FROM comm_groups GROUP BY run_name, capture_id, group_id
),
whole AS (
    SELECT run_name, capture_id, device_id, sum(duration_ns) AS duration_ns
    FROM step_times
    GROUP BY run_name, capture_id, device_id
),
shares AS (
    SELECT totals.*, exposed_ns / CAST(nullif(duration_ns, 0) AS DOUBLE) AS exposed_ratio
    FROM totals JOIN whole USING (run_name, capture_id, device_id)
)
SELECT
    run_name, capture_id, rank_id, device_id, kind, role, group_id, op_type, count, size_bytes,
    communication_ns, exposed_ns, exposed_ratio,
    1 - exposed_ns / CAST(nullif(communication_ns, 0) AS DOUBLE) AS overlap_ratio
FROM shares LEFT JOIN roles USING (run_name, capture_id, group_id)
ORDER BY exposed_ns DESC, run_name, rank_id, capture_id, device_id, kind, group_id, op_type
