-- Which torch operators take the device's time: one row per device and operator that launched kernels.
--
-- needs kernels: Record with msprof --task-time=on, or torch_npu's ProfilerActivity.NPU.
-- needs torch_ops: Record with torch_npu's ProfilerActivity.CPU.
-- column torch_op: The operator. Null for kernels that none launched.
-- column count: The number of kernels.
-- column total_ns: Their summed duration.
-- column total_ratio: That sum, as a share of all kernels' on the device.
-- column max_ns: The longest.
SELECT
    run_name, capture_id, rank_id, device_id, torch_op,
    sum(count) AS count, sum(total_ns) AS total_ns, sum(total_ns) / max(device_ns) AS total_ratio, max(max_ns) AS max_ns
FROM _kernel_origins
GROUP BY run_name, capture_id, rank_id, device_id, torch_op
ORDER BY total_ns DESC, run_name, rank_id, capture_id, device_id, torch_op
