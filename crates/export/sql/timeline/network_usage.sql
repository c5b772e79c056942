-- from: host_network
-- process: Network Usage
-- sort_index: 11
SELECT
    'Network Usage' AS name,
    time_ns,
    -- The vendor measures the average traffic against whichever link is listed last.
    round(100 * avg(received_bytes_per_s + sent_bytes_per_s) / last_value(link_bytes_per_s ORDER BY interface_index), 6) AS "Usage(%)"
FROM host_network
WHERE time_ns >= (SELECT max(start_ns) FROM captures) AND link_bytes_per_s IS NOT NULL
GROUP BY time_ns;
