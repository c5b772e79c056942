-- Which parts of the model take the device's time: one row per device and innermost `nn.Module`.
-- The backward pass counts for the module whose forward pass it belongs to.
--
-- needs kernels: Record with msprof --task-time=on, or torch_npu's ProfilerActivity.NPU.
-- needs python_calls: Record with torch_npu's with_stack=True or with_modules=True.
-- column module: The module. Null for kernels launched outside any, such as the optimizer's.
-- column count: The number of kernels.
-- column total_ns: Their summed duration.
-- column total_ratio: That sum, as a share of all kernels' on the device.
-- column max_ns: The longest.
SELECT
    run_name, capture_id, rank_id, device_id, module,
    sum(count) AS count, sum(total_ns) AS total_ns, sum(total_ns) / max(device_ns) AS total_ratio, max(max_ns) AS max_ns
FROM _kernel_origins
GROUP BY run_name, capture_id, rank_id, device_id, module
ORDER BY total_ns DESC, run_name, rank_id, capture_id, device_id, module
