-- from: core_samples
-- sort_index: 24
SELECT
    'NPU ' || device_id || ' cores' AS folder, concat_ws(' ', core, core_id) AS track, time_ns,
    utilization
FROM core_samples;
