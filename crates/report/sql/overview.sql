-- The run. Times are means over all devices and whole steps.
SELECT *
FROM (
    SELECT
        min(run_name) AS run_name, count(*) AS captures, count(DISTINCT rank_id) AS ranks,
        count(DISTINCT host_name) AS hosts, min(chip) AS chip, min(profiler_level) AS profiler_level,
        min(start_ns) / 1000000 AS start_ms, max(end_ns - start_ns) AS recorded_ns
    FROM captures
)
CROSS JOIN (
    SELECT
        count(DISTINCT step_id) AS steps,
        avg(duration_ns) AS step_ns,
        avg(computing_ns) / avg(duration_ns) AS computing_ratio,
        avg(exposed_communication_ns) / avg(duration_ns) AS exposed_communication_ratio,
        avg(free_ns) / avg(duration_ns) AS idle_ratio
    FROM step_breakdown
    WHERE NOT is_partial AND duration_ns > 0
)
