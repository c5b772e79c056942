-- What the hardware's samplers saw. The line is the mean over devices, and the band runs from the lowest sample to the highest.
--
-- needs hbm: Record with msprof --sys-hardware-mem=on, or torch_npu's profile_memory=True.
-- needs npu_memory: Record with msprof --sys-hardware-mem=on, or torch_npu's profile_memory=True.
-- needs hccs: Record with msprof --sys-interconnection-profiling=on, or torch_npu's sys_interconnection=True.
-- needs pcie: Record with msprof --sys-interconnection-profiling=on, or torch_npu's sys_interconnection=True.
-- needs roce: Record with msprof --sys-io-profiling=on, or torch_npu's sys_io=True.
-- needs host_memory: Record with msprof --host-sys=mem.
WITH samples AS (
    SELECT 'HBM ' || direction AS sampler, 'bytes_per_s' AS unit, capture_id, time_ns, sum(bandwidth_bytes_per_s) AS value
    FROM hbm GROUP BY direction, capture_id, device_id, time_ns
    UNION ALL SELECT 'DDR ' || direction, 'bytes_per_s', capture_id, time_ns, bandwidth_bytes_per_s FROM ddr
    UNION ALL SELECT 'Device memory in use', 'bytes', capture_id, time_ns, hbm_bytes + ddr_bytes FROM npu_memory WHERE scope = 'device'
    UNION ALL SELECT 'HCCS sent', 'bytes_per_s', capture_id, time_ns, tx_bytes_per_s FROM hccs
    UNION ALL SELECT 'PCIe posted requests sent', 'bytes_per_s', capture_id, time_ns, tx_posted_avg_bytes_per_s FROM pcie
    UNION ALL SELECT 'RoCE sent, per port', 'bytes_per_s', capture_id, time_ns, tx_bytes_per_s FROM roce
    UNION ALL SELECT 'Host memory of the process', 'bytes', capture_id, time_ns, resident_bytes FROM host_memory
),
timed AS (
    SELECT sampler, unit, value, time_ns - min(time_ns) OVER (PARTITION BY sampler, capture_id) AS time_ns
    FROM samples
    WHERE value IS NOT NULL
)
SELECT sampler, unit, min(time_ns) AS time_ns, min(value) AS lowest, avg(value) AS mean, max(value) AS highest
FROM (SELECT *, time_ns / (max(time_ns) OVER (PARTITION BY sampler) / 200 + 1) AS slice FROM timed)
GROUP BY sampler, unit, slice
ORDER BY time_ns, sampler
