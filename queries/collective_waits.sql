-- How much of each collective was waiting: one row per rank and collective. The rank that came last
-- waited for nobody, so the shortest run is the transfer. This says who waited; `stragglers` says why.
--
-- needs comm_ops: Record a distributed job with msprof --hccl=on, or torch_npu's ProfilerActivity.NPU.
-- column collective_id: The collective's number within its run, which is the same on all of its ranks.
-- column comm_op_id: This rank's row in `comm_ops`.
-- column step_id: Its step.
-- column group_id: Its communicator, in `comm_groups`.
-- column op_type: Its type.
-- column size_bytes: Its elements' size.
-- column rank_count: The ranks on which it was recorded.
-- column start_ns: When it began, by this rank's clock.
-- column duration_ns: How long it ran here.
-- column wait_ns: The part spent waiting for others; null if no other rank recorded it.
-- column transfer_ns: The rest.
WITH shortest AS (
    SELECT run_name, collective_id, count(*) AS rank_count, CASE WHEN count(*) > 1 THEN min(duration_ns) END AS transfer_ns
    FROM _collectives
    GROUP BY run_name, collective_id
)
SELECT
    run_name, capture_id, rank_id, device_id, collective_id, comm_op_id, step_id, group_id, op_type, size_bytes,
    rank_count, start_ns, duration_ns, duration_ns - transfer_ns AS wait_ns, transfer_ns
FROM shortest
JOIN _collectives USING (run_name, collective_id)
ORDER BY wait_ns DESC NULLS LAST, run_name, rank_id, capture_id, device_id, start_ns
