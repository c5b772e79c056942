-- What each kind of collective costs and achieves: one row per rank, group and operator type. Only
-- collectives that another rank recorded too count towards waits and bandwidths.
--
-- needs comm_ops: Record a distributed job with msprof --hccl=on, or torch_npu's ProfilerActivity.NPU.
-- column group_id: The communicator, in `comm_groups`.
-- column role: What the framework uses it for.
-- column op_type: The operator's type.
-- column count: The number of runs.
-- column total_ns: Their summed duration.
-- column wait_ns: The part spent waiting for other ranks.
-- column transfer_ns: The part spent moving data.
-- column algorithm_bytes_per_s: The whole message over the transfer time. For a gather, a scatter or an
--   all-to-all, that is all ranks' parts together.
-- column bus_bytes_per_s: What each link carries at that rate, to compare with the hardware's peak.
WITH totals AS (
    SELECT
        run_name, capture_id, rank_id, device_id, group_id, op_type,
        count(*) AS count,
        sum(duration_ns) AS total_ns,
        sum(wait_ns) AS wait_ns,
        sum(transfer_ns) AS transfer_ns,
        sum(CASE WHEN transfer_ns > 0 THEN size_bytes END) AS size_bytes,
        max(rank_count) AS rank_count
    FROM collective_waits
    GROUP BY run_name, capture_id, rank_id, device_id, group_id, op_type
),
rates AS (
    SELECT
        totals.*, role,
        CAST(coalesce(group_size, rank_count) AS DOUBLE) AS ranks,
        regexp_like(op_type, 'gather|scatter|alltoall_*$', 'i') AS counts_one_part,
        size_bytes * 1e9 / nullif(transfer_ns, 0) AS bytes_per_s
    FROM totals
    LEFT JOIN comm_groups USING (run_name, capture_id, group_id)
)
SELECT
    run_name, capture_id, rank_id, device_id, group_id, role, op_type, count, total_ns, wait_ns, transfer_ns,
    bytes_per_s * CASE WHEN counts_one_part THEN ranks ELSE 1 END AS algorithm_bytes_per_s,
    bytes_per_s * CASE
        WHEN counts_one_part THEN ranks - 1
        WHEN op_type ILIKE '%allreduce%' THEN 2 * (ranks - 1) / ranks
        WHEN op_type ILIKE '%alltoallv%' THEN (ranks - 1) / ranks
        ELSE 1
    END AS bus_bytes_per_s
FROM rates
ORDER BY total_ns DESC, run_name, rank_id, capture_id, device_id, group_id, op_type
