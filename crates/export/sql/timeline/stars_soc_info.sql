-- from: soc_bandwidth
-- process: Stars Soc Info
-- sort_index: 25
-- since: start
SELECT device_id, 'L2 Buffer Bw Level' AS name, time_ns, l2_buffer_level AS "L2 Buffer Bw Level" FROM soc_bandwidth;

SELECT device_id, 'Mata Bw Level' AS name, time_ns, mata_level AS "Mata Bw Level" FROM soc_bandwidth;
