-- from: npu_memory
-- process: NPU MEM
-- sort_index: 17
-- since: start
SELECT
    device_id, CASE scope WHEN 'app' THEN 'APP/' ELSE 'Device/' END || kind AS name, time_ns,
    CASE kind WHEN 'DDR' THEN ddr_bytes WHEN 'HBM' THEN hbm_bytes ELSE ddr_bytes + hbm_bytes END / 1024.0 AS "KB"
FROM npu_memory
CROSS JOIN (VALUES ('DDR'), ('HBM'), ('Memory')) AS counters (kind);
