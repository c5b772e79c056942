-- from: chip_transfer
-- process: Stars Chip Trans
-- sort_index: 26
-- since: start
SELECT
    device_id, name, time_ns, 111111 AS tid,
    CASE name WHEN 'PA Link Rx' THEN read_level END AS "PA Link Rx",
    CASE name WHEN 'PA Link Tx' THEN write_level END AS "PA Link Tx",
    link_id AS "PA Link ID"
FROM chip_transfer
CROSS JOIN (VALUES ('PA Link Rx'), ('PA Link Tx')) AS counters (name)
WHERE link = 'pa';

WITH levels AS (
    SELECT *, CASE WHEN is_read THEN read_level ELSE write_level END AS level
    FROM chip_transfer
    CROSS JOIN (VALUES ('PCIE Read Bandwidth', true), ('PCIE Write Bandwidth', false)) AS counters (name, is_read)
    WHERE link = 'pcie'
)
SELECT
    device_id, name, time_ns, 100010 AS tid,
    CASE WHEN die_id IS NULL AND is_read THEN level END AS "PCIE Read Bandwidth",
    CASE WHEN die_id IS NULL AND NOT is_read THEN level END AS "PCIE Write Bandwidth",
    link_id AS "PCIE ID",
    CASE die_id WHEN 0 THEN level END AS "U-Die0",
    CASE die_id WHEN 1 THEN level END AS "U-Die1",
    CASE die_id WHEN 2 THEN level END AS "U-Die2",
    CASE die_id WHEN 3 THEN level END AS "U-Die3"
FROM levels;
