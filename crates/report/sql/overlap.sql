-- How much communication computing hides. Beyond 64 ranks, each bar is the most exposed rank among its neighbours.
--
-- needs comm_ops: Record a distributed job with msprof --hccl=on, or torch_npu's ProfilerActivity.NPU.
SELECT
    coalesce('Rank ' || rank_id, 'NPU ' || device_id) AS label,
    communication_ns - exposed_communication_ns AS hidden_communication_ns,
    exposed_communication_ns,
    overlap_ratio
FROM (SELECT *, ntile(64) OVER (ORDER BY rank_id, device_id, capture_id) AS bar FROM overlap_summary WHERE communication_ns > 0)
QUALIFY row_number() OVER (PARTITION BY bar ORDER BY exposed_communication_ns DESC, rank_id, device_id) = 1
ORDER BY bar
