-- What the program's own ranges cost on host and device: one row per device and message. A range's
-- work is what was asked for while it was open, whenever the device ran it.
--
-- needs markers: Set ranges with mstx, and record with msprof --msproftx=on, or torch_npu's mstx=True.
-- column domain: The mstx domain.
-- column name: The message.
-- column count: The number of ranges.
-- column host_ns: Their summed length on the host.
-- column max_host_ns: The longest.
-- column stream_ns: Their summed length on the device, if they were given a stream.
-- column kernel_count: The number of their kernels.
-- column kernel_ns: Those kernels' summed duration.
-- column comm_op_ns: The summed duration of their communication operators.
SELECT
    run_name, capture_id, rank_id, device_id, domain, name,
    count(*) AS count,
    sum(duration_ns) AS host_ns,
    max(duration_ns) AS max_host_ns,
    sum(stream_ns) AS stream_ns,
    sum(kernel_count) AS kernel_count,
    sum(kernel_ns) AS kernel_ns,
    sum(comm_op_ns) AS comm_op_ns
FROM marker_work
GROUP BY run_name, capture_id, rank_id, device_id, domain, name
ORDER BY kernel_ns DESC, host_ns DESC, run_name, rank_id, capture_id, device_id, domain, name
