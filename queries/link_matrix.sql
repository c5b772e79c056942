-- What each rank exchanged with each other: one row per link and direction. The source is the rank whose
-- task moved the data, even if it read from its peer. A peer's rank is known if the framework
-- declares its groups, or if that peer's capture is in the run.
--
-- needs comm_tasks: Record a distributed job with msprof --hccl=on --task-time=l1, or torch_npu's
--   ProfilerLevel.Level1.
-- column src_rank_id: The rank that ran the transfers.
-- column dst_rank_id: Its peer.
-- column link_type: The link, such as `HCCS` or `ROCE`.
-- column count: The number of transfers. Null if the input has only the vendor's communication matrix.
-- column size_bytes: What they moved.
-- column transfer_ns: How long their data was under way, summed.
-- column rate_bytes_per_s: The one over the other.
SELECT
    run_name, src_rank_id, dst_rank_id, link_type,
    sum(count) AS count,
    sum(size_bytes) AS size_bytes,
    sum(transfer_ns) AS transfer_ns,
    sum(size_bytes) * 1e9 / sum(transfer_ns) AS rate_bytes_per_s
FROM _link_transfers
GROUP BY run_name, src_rank_id, dst_rank_id, link_type
ORDER BY run_name, src_rank_id, dst_rank_id, link_type
