-- The device memory that CANN's own components reserve, such as HCCL's buffers. It leaves out the
-- module APP, from which the framework's allocator draws.
--
-- needs npu_module_memory: Record with msprof --sys-hardware-mem=on, or torch_npu's profile_memory=True.
-- column module: The component, or its number if it has no known name.
-- column peak_bytes: The most that it had reserved.
-- column final_bytes: What it had reserved in its last sample.
-- column growth_bytes: How much more that is than in its first.
SELECT
    run_name, capture_id, rank_id, device_id,
    coalesce(module, CAST(module_id AS VARCHAR)) AS module,
    max(reserved_bytes) AS peak_bytes,
    last_value(reserved_bytes ORDER BY time_ns) AS final_bytes,
    last_value(reserved_bytes ORDER BY time_ns) - first_value(reserved_bytes ORDER BY time_ns) AS growth_bytes
FROM npu_module_memory
WHERE (module IS DISTINCT FROM 'APP') AND reserved_bytes IS NOT NULL
GROUP BY 1, 2, 3, 4, 5
HAVING max(reserved_bytes) > 0
ORDER BY run_name, rank_id, capture_id, device_id, peak_bytes DESC, module
