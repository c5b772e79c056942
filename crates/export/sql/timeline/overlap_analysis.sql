-- from: overlap
-- process: Overlap Analysis
-- sort_index: 31
SELECT device_id, lane AS name, start_ns, duration_ns, tid, lane AS track
FROM overlap
JOIN (
    VALUES
        ('computing', 0, 'Computing'),
        ('communication', 1, 'Communication'),
        ('exposed_communication', 2, 'Communication(Not Overlapped)'),
        ('free', 3, 'Free')
) AS lanes (category, tid, lane) USING (category);
