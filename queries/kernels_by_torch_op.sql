-- Which torch operators take the device's time: one row per device and operator that launched kernels.
--
-- needs kernels: Record with msprof --task-time=on, or torch_npu's ProfilerActivity.NPU.
-- needs torch_ops: Record with torch_npu's ProfilerActivity.CPU.
-- column torch_op: The operator. Null for kernels that none launched.
-- column count: The number of kernels.
-- column total_ns: Their summed duration.
-- column total_ratio: That sum, as a share of all kernels' on the device.
-- column max_ns: The longest.
WITH totals AS (
    SELECT
        run_name, capture_id, rank_id, device_id, torch_op,
        count(*) AS count,
        sum(duration_ns) AS total_ns,
        max(duration_ns) AS max_ns
    FROM kernels
    GROUP BY run_name, capture_id, rank_id, device_id, torch_op
)
SELECT
    run_name, capture_id, rank_id, device_id, torch_op, count, total_ns,
    total_ns / CAST(nullif(sum(total_ns) OVER (PARTITION BY run_name, capture_id, rank_id, device_id), 0) AS DOUBLE) AS total_ratio,
    max_ns
FROM totals
ORDER BY total_ns DESC, run_name, rank_id, capture_id, device_id, torch_op
