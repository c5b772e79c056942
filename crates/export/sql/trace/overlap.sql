-- from: overlap
-- sort_index: 13
SELECT 'NPU ' || device_id || ' overlap' AS folder, category AS track, category AS name, start_ns, end_ns
FROM overlap;
