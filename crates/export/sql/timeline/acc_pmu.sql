-- from: acc_pmu
-- process: Acc PMU
-- sort_index: 19
-- since: start
SELECT
    device_id, name, time_ns,
    max(CASE name
        WHEN 'read_bandwidth' THEN read_bandwidth_level
        WHEN 'write_bandwidth' THEN write_bandwidth_level
        WHEN 'read_ost' THEN read_outstanding_level
        WHEN 'write_ost' THEN write_outstanding_level
    END) AS value
FROM acc_pmu
CROSS JOIN (VALUES ('read_bandwidth'), ('write_bandwidth'), ('read_ost'), ('write_ost')) AS counters (name)
GROUP BY device_id, name, time_ns;
