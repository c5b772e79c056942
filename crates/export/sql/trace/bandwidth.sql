-- from: hbm, ddr, llc, qos, soc_bandwidth, acc_pmu
-- sort_index: 22
SELECT
    'NPU ' || device_id || ' bandwidth' AS folder, concat_ws(' ', 'HBM', unit_id, direction) AS track, time_ns,
    bandwidth_bytes_per_s
FROM hbm;

SELECT
    'NPU ' || device_id || ' bandwidth' AS folder, 'DDR ' || direction AS track, time_ns,
    bandwidth_bytes_per_s
FROM ddr;

SELECT
    'NPU ' || device_id || ' bandwidth' AS folder, concat_ws(' ', 'LLC', cache_id, direction) AS track, time_ns,
    throughput_bytes_per_s, hit_ratio
FROM llc;

SELECT
    'NPU ' || device_id || ' bandwidth' AS folder, concat_ws(' ', 'QoS', 'die ' || die_id, name) AS track, time_ns,
    bandwidth_bytes_per_s
FROM qos;

SELECT
    'NPU ' || device_id || ' bandwidth' AS folder, 'SoC' AS track, time_ns,
    l2_buffer_level, mata_level
FROM soc_bandwidth;

SELECT
    'NPU ' || device_id || ' bandwidth' AS folder, 'Accelerator ' || accelerator_id AS track, time_ns,
    read_bandwidth_level, write_bandwidth_level
FROM acc_pmu;
