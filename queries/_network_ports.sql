-- The rows of `nic` and `roce`, which have the same columns.
--
-- column traffic: `nic` or `roce`.
-- column rx_efficiency: The share of the link's speed that was received, taking a megabit as the vendor does: 2^20 bits.
-- column tx_efficiency: The same for what was sent.
SELECT
    *,
    rx_bytes_per_s / nullif(link_mbit_per_s * 131072, 0) AS rx_efficiency,
    tx_bytes_per_s / nullif(link_mbit_per_s * 131072, 0) AS tx_efficiency
FROM (SELECT 'nic' AS traffic, * FROM nic UNION ALL SELECT 'roce', * FROM roce)
