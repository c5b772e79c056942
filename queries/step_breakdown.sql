-- Where each step's time went: one row per device and step. Computing, exposed communication and
-- free time add up to the duration. Idle time counts for the step whose work it delays. A capture
-- without steps is one step.
--
-- needs kernels: Record with msprof --task-time=on, or torch_npu's ProfilerActivity.NPU.
-- needs steps: For steps, give torch_npu's profiler a schedule and ProfilerActivity.CPU, or convert
--   with --steps-from.
-- column step_id: The profiler's own number. Null for work outside any step.
-- column duration_ns: From the end of the step before, on the device, to the end of this one's work.
-- column computing_ns: Time with a kernel running.
-- column communication_ns: Time with a communication operator running, hidden or not.
-- column exposed_communication_ns: The part of it with no kernel running.
-- column free_ns: Time with neither.
-- column overlap_ratio: The share of communication that computing hides.
-- column bubble_ns: The part of the exposed communication spent in point-to-point receives.
-- column host_wait_ns: The part of the free time before the host submitted the next work.
-- column preparing_ns: From the step's start on the host to its first work on the device.
-- column fused_ns: The part of the computing in kernels that also communicate, and so may be waiting.
-- column copy_ns: Time with an asynchronous copy running.
-- column exposed_copy_ns: The part of it in the free time.
-- column is_partial: Whether the capture holds only part of the step.
-- column start_ns: When the step began on the device.
SELECT
    run_name, capture_id, rank_id, device_id, step_id,
    duration_ns, computing_ns, communication_ns, exposed_communication_ns, free_ns,
    1 - exposed_communication_ns / CAST(nullif(communication_ns, 0) AS DOUBLE) AS overlap_ratio,
    bubble_ns, host_wait_ns, preparing_ns, fused_ns, copy_ns, exposed_copy_ns, is_partial, start_ns
FROM step_times
ORDER BY run_name, rank_id, capture_id, device_id, start_ns, step_id
