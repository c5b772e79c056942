-- from: hbm
-- process: HBM
-- sort_index: 24
-- since: start
SELECT
    device_id, 'HBM ' || unit_id || '/Read' AS name, time_ns,
    coalesce(bandwidth_bytes_per_s, 0) / 1048576 AS "Read(MB/s)"
FROM hbm
WHERE direction = 'read';

SELECT
    device_id, 'HBM ' || unit_id || '/Write' AS name, time_ns,
    coalesce(bandwidth_bytes_per_s, 0) / 1048576 AS "Write(MB/s)"
FROM hbm
WHERE direction = 'write';
