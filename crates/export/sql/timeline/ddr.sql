-- from: ddr
-- process: DDR
-- sort_index: 18
-- since: start
SELECT device_id, 'DDR/Read' AS name, time_ns, coalesce(bandwidth_bytes_per_s, 0) / 1048576 AS "Read(MB/s)"
FROM ddr
WHERE direction = 'read';

SELECT device_id, 'DDR/Write' AS name, time_ns, coalesce(bandwidth_bytes_per_s, 0) / 1048576 AS "Write(MB/s)"
FROM ddr
WHERE direction = 'write';
