-- from: host_network
WITH links AS (SELECT DISTINCT interface_name, link_bytes_per_s FROM host_network)
SELECT
    'host' AS "Device_id",
    link_bytes_per_s / 1024 AS "Netcard Speed(KB/s)",
    peak / 1024 AS "Peak Used Speed(KB/s)",
    recommended / 1024 AS "Recommend Speed(KB/s)"
FROM _host_peaks
CROSS JOIN (SELECT sum(link_bytes_per_s) AS link_bytes_per_s FROM links)
WHERE series = 'network_bytes_per_s'
