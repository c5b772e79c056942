-- Which links are slower than their kind: one row per link and direction. Each is compared with links
-- of the same type, on messages of the same size. The yardstick is their better quartile, so it holds
-- even if half of them are slow. The vendor's communication matrix has no message sizes, so there links are
-- compared that moved about as much in a step, for the same kind of operator.
--
-- needs comm_tasks: Record a distributed job with msprof --hccl=on --task-time=l1, or torch_npu's
--   ProfilerLevel.Level1.
-- column src_rank_id: The rank that ran the transfers.
-- column dst_rank_id: Its peer.
-- column link_type: The link, such as `HCCS` or `ROCE`.
-- column slowdown: How many times longer it took; 1 is as fast as comparable links.
-- column lost_ns: How much longer that is in all.
-- column size_bytes: What it moved.
-- column rate_bytes_per_s: Its rate.
-- column usual_bytes_per_s: The rate of comparable links on the same messages.
WITH compared AS (
    SELECT
        *,
        size_bytes * percentile_cont(transfer_ns / CAST(size_bytes AS DOUBLE), 0.25)
            OVER (PARTITION BY run_name, link_type, size_class, op_type) AS usual_ns
    FROM _link_transfers
)
SELECT
    run_name, src_rank_id, dst_rank_id, link_type,
    sum(transfer_ns) / sum(usual_ns) AS slowdown,
    CAST(sum(transfer_ns) - sum(usual_ns) AS BIGINT) AS lost_ns,
    sum(size_bytes) AS size_bytes,
    sum(size_bytes) * 1e9 / sum(transfer_ns) AS rate_bytes_per_s,
    sum(size_bytes) * 1e9 / sum(usual_ns) AS usual_bytes_per_s
FROM compared
GROUP BY run_name, src_rank_id, dst_rank_id, link_type
ORDER BY slowdown DESC, run_name, src_rank_id, dst_rank_id, link_type
