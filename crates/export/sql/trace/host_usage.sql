-- from: host_cpu, host_memory, host_disk, host_network
-- sort_index: 30
SELECT
    'Host usage' AS folder, concat_ws(' ', 'Thread', thread_id, thread_name) AS track, time_ns,
    busy_ratio
FROM host_cpu;

SELECT
    'Host usage' AS folder, 'Memory' AS track, time_ns,
    resident_bytes
FROM host_memory;

SELECT
    'Host usage' AS folder, 'Disk' AS track, time_ns,
    read_bytes_per_s, write_bytes_per_s
FROM host_disk;

SELECT
    'Host usage' AS folder, interface_name AS track, time_ns,
    received_bytes_per_s, sent_bytes_per_s
FROM host_network;
