-- from: pcie
-- process: PCIe
-- sort_index: 23
-- since: start
SELECT
    device_id, name, time_ns,
    CASE name
        WHEN 'PCIe_post' THEN tx_posted_avg_bytes_per_s / 1048576
        WHEN 'PCIe_nonpost' THEN tx_non_posted_avg_bytes_per_s / 1048576
        WHEN 'PCIe_cpl' THEN tx_completion_avg_bytes_per_s / 1048576
        ELSE tx_latency_avg_ns / 1000.0
    END AS "Tx",
    CASE name
        WHEN 'PCIe_post' THEN rx_posted_avg_bytes_per_s
        WHEN 'PCIe_nonpost' THEN rx_non_posted_avg_bytes_per_s
        WHEN 'PCIe_cpl' THEN rx_completion_avg_bytes_per_s
        ELSE 0
    END / 1048576 AS "Rx"
FROM pcie
CROSS JOIN (VALUES ('PCIe_post'), ('PCIe_nonpost'), ('PCIe_cpl'), ('PCIe_nonpost_latency')) AS counters (name)
-- The vendor trusts a sample only if it measured posted requests.
WHERE tx_posted_max_bytes_per_s >= tx_posted_min_bytes_per_s;
