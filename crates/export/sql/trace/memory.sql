-- from: memory_events, npu_memory, npu_module_memory
-- sort_index: 20
SELECT
    coalesce('NPU ' || device_id || ' memory', 'Memory') AS folder, concat_ws(' ', source, pool) AS track, time_ns,
    allocated_bytes, reserved_bytes
FROM memory_events;

SELECT 'NPU ' || device_id || ' memory' AS folder, scope AS track, time_ns, hbm_bytes, ddr_bytes
FROM npu_memory;

SELECT
    'NPU ' || device_id || ' memory by module' AS folder, coalesce(module, concat_ws(' ', 'Module', module_id)) AS track,
    time_ns, reserved_bytes
FROM npu_module_memory;
