-- How long kernels wait between their launch and their start: one row per device and step. A long
-- wait is healthy, since the host is ahead. If most kernels start at once, the host limits the device.
-- A graph's kernels are left out, as one launch serves many runs. Times are as recorded: the clocks of
-- host and device can differ by 40 µs and drift by 30 µs a second, so a latency can be negative.
--
-- needs kernels: Record with msprof --task-time=on, or torch_npu's ProfilerActivity.NPU.
-- needs api_calls: Record with msprof --ascendcl=on, or torch_npu's ProfilerActivity.NPU.
-- param prompt_start_ns = 100000: A kernel that starts within this time of its launch found no backlog.
-- column step_id: The step.
-- column count: The number of kernels with a known launch.
-- column min_ns: The shortest time from the start of the launch call to the start of the kernel.
-- column mean_ns: The average.
-- column max_ns: The longest.
-- column prompt_ratio: The share of kernels that found no backlog.
WITH launches AS (
    SELECT run_name, capture_id, rank_id, device_id, step_id, start_ns - launch_ns AS latency_ns
    FROM kernels
    WHERE launch_ns IS NOT NULL AND model_id IS NULL
)
SELECT
    run_name, capture_id, rank_id, device_id, step_id,
    count(*) AS count,
    min(latency_ns) AS min_ns,
    avg(latency_ns) AS mean_ns,
    max(latency_ns) AS max_ns,
    avg(CAST(latency_ns <= (SELECT prompt_start_ns FROM params) AS INT)) AS prompt_ratio
FROM launches
GROUP BY run_name, capture_id, rank_id, device_id, step_id
ORDER BY run_name, rank_id, capture_id, device_id, step_id
