-- What is worth a look: one row per finding, the most serious first. A healthy job has none.
--
-- needs kernels: Record with msprof --task-time=on, or torch_npu's ProfilerActivity.NPU.
-- column kind: `incomplete_capture`, `missing_ranks`, `straggler`, `stall`, `idle_devices`, `slow_link`,
--   `frequency_drop`, `ai_cpu`, `memory_leak` or `clock_offset`.
-- column step_id: The step, if it is about one.
-- column description: What was found, where, and how large it is.
-- column cost_ns: The time at stake.
-- column size_bytes: The memory at stake.
-- column view_name: The view or table that shows more.
WITH devices AS (
    SELECT
        run_name, capture_id, rank_id, device_id,
        coalesce('Rank ' || rank_id, 'NPU ' || device_id || ' of ' || capture_id) AS who,
        sum(duration_ns) AS duration_ns,
        sum(free_ns) AS free_ns,
        median(duration_ns) AS step_ns
    FROM step_times
    GROUP BY run_name, capture_id, rank_id, device_id
),
incomplete AS (
    SELECT
        run_name, rank_id, 'incomplete_capture' AS kind, 'diagnostics' AS view_name,
        coalesce('The capture of rank ' || rank_id, 'Capture ' || capture_id)
            || CASE status WHEN 'failed' THEN ' could not be read: ' ELSE ' is partial: ' END || problem AS description
    FROM captures
    WHERE status <> 'complete'
),
missing AS (
    SELECT
        run_name, 'missing_ranks' AS kind, 'rank_gaps' AS view_name,
        sum(count) || ' of the job''s ranks have no capture, starting with rank ' || min(first_rank_id) AS description
    FROM rank_gaps
    GROUP BY run_name
),
slow_ranks AS (
    SELECT
        run_name, rank_id, 'straggler' AS kind, 'stragglers' AS view_name, caused_wait_ns AS cost_ns,
        CASE cause WHEN 'host_stall' THEN worst_step_id END AS step_id,
        'Rank ' || rank_id || CASE cause
            WHEN 'slow_compute' THEN ' computes ' || CAST(round(100 * slow_compute_ratio) AS BIGINT) || '% longer than its peers'
            ELSE ' was held up by its host for ' || readable_ns(host_stall_ns) || coalesce(', mostly in step ' || worst_step_id, '')
        END || '; the others waited ' || readable_ns(caused_wait_ns) || ' for it' AS description
    FROM stragglers
    WHERE caused_wait_ns > 0.02 * duration_ns AND (cause = 'host_stall' AND host_stall_ns >= 1e6 OR slow_compute_ratio >= 0.05)
),
long_gaps AS (
    SELECT
        g.run_name, g.rank_id, who, cause, coalesce(python_frame, call) AS place,
        count(*) AS count,
        sum(g.duration_ns) AS total_ns,
        first_value(step_id ORDER BY g.duration_ns DESC, step_id) AS step_id
    FROM devices AS d
    JOIN idle_gaps AS g ON d.run_name = g.run_name AND d.capture_id = g.capture_id AND d.device_id = g.device_id
    WHERE g.duration_ns >= 1e6 AND g.duration_ns >= 0.1 * step_ns
    GROUP BY g.run_name, g.rank_id, who, cause, place
),
stalls AS (
    SELECT
        run_name, rank_id, 'stall' AS kind, 'idle_causes' AS view_name, total_ns AS cost_ns, step_id,
        who || ' sat idle for ' || readable_ns(total_ns)
            || CASE count WHEN 1 THEN coalesce(' in step ' || step_id, '') ELSE ' in ' || count || ' long gaps' END
            || CASE cause WHEN 'unknown' THEN '' ELSE ': ' || replace(cause, '_', ' ') END
            || coalesce(', in ' || place, '') AS description
    FROM long_gaps
),
idle AS (
    SELECT
        run_name, 'idle_devices' AS kind, 'idle_causes' AS view_name, CAST(median(free_ns) AS BIGINT) AS cost_ns,
        'The typical device is idle for ' || CAST(round(100 * median(free_ns / CAST(duration_ns AS DOUBLE))) AS BIGINT)
            || '% of its time, ' || readable_ns(median(free_ns)) AS description
    FROM devices
    WHERE duration_ns > 0
    GROUP BY run_name
    HAVING median(free_ns / CAST(duration_ns AS DOUBLE)) >= 0.3
),
links AS (
    SELECT
        run_name, least(src_rank_id, dst_rank_id) AS rank_id, 'slow_link' AS kind, 'slow_links' AS view_name,
        max(lost_ns) AS cost_ns,
        'The ' || link_type || ' link between ranks ' || least(src_rank_id, dst_rank_id) || ' and ' || greatest(src_rank_id, dst_rank_id)
            || ' is ' || round(max(slowdown), 1) || ' times slower than comparable links, at ' || readable_bytes(min(rate_bytes_per_s))
            || '/s; that cost ' || readable_ns(max(lost_ns)) AS description
    FROM slow_links
    WHERE slowdown >= 1.25 AND lost_ns >= 2e5
    GROUP BY run_name, link_type, least(src_rank_id, dst_rank_id), greatest(src_rank_id, dst_rank_id)
),
throttled AS (
    SELECT
        f.run_name, f.rank_id, 'frequency_drop' AS kind, 'frequency_drops' AS view_name,
        CAST(low_computing_ns * (1 - lowest_mhz / rated_mhz) AS BIGINT) AS cost_ns,
        who || ' computed for ' || readable_ns(low_computing_ns) || ' below its rated frequency, down to '
            || CAST(lowest_mhz AS BIGINT) || ' MHz' AS description
    FROM frequency_drops AS f
    JOIN devices AS d ON d.run_name = f.run_name AND d.capture_id = f.capture_id AND d.device_id = f.device_id
    WHERE low_computing_ns * (1 - lowest_mhz / rated_mhz) >= 0.02 * duration_ns
),
fallbacks AS (
    SELECT
        a.run_name, 'ai_cpu' AS kind, 'ai_cpu_kernels' AS view_name, CAST(sum(total_ns) / device_count AS BIGINT) AS cost_ns,
        coalesce(op_type, 'An operator') || ' runs on the slow AI CPU, for ' || readable_ns(sum(total_ns) / device_count)
            || ' per device' AS description
    FROM kernel_totals AS a
    JOIN (SELECT run_name, count(*) AS device_count, sum(duration_ns) AS run_ns FROM devices GROUP BY run_name) AS r
        ON a.run_name = r.run_name
    WHERE core_type = 'AI_CPU' AND coalesce(name, '') NOT LIKE '%AicpuKernel'
    GROUP BY a.run_name, op_type, device_count, run_ns
    HAVING sum(total_ns) >= 0.02 * run_ns
),
leaks AS (
    SELECT
        run_name, rank_id, 'memory_leak' AS kind, 'memory_leaks' AS view_name, CAST(bytes_per_step AS BIGINT) AS size_bytes,
        coalesce('Rank ' || rank_id, 'Capture ' || capture_id) || ' leaks ' || readable_bytes(bytes_per_step) || ' per step'
            || coalesce(', allocated in ' || name, '') AS description
    FROM memory_leaks
),
clocks AS (
    SELECT
        run_name, min(rank_id) AS rank_id, 'clock_offset' AS kind, 'clock_offsets' AS view_name,
        'The clock of ' || coalesce(host_name, 'rank ' || min(rank_id)) || ' is ' || readable_ns(abs(median(offset_ns)))
            || CASE WHEN median(offset_ns) > 0 THEN ' ahead of' ELSE ' behind' END
            || ' the first rank''s; allow for that when you compare times' AS description
    FROM clock_offsets
    GROUP BY run_name, host_name
    HAVING abs(median(offset_ns)) >= 2e5
)
SELECT run_name, rank_id, kind, step_id, description, cost_ns, size_bytes, view_name
FROM (
    SELECT * FROM incomplete
    UNION ALL BY NAME SELECT * FROM missing
    UNION ALL BY NAME SELECT * FROM slow_ranks
    UNION ALL BY NAME SELECT * FROM stalls
    UNION ALL BY NAME SELECT * FROM idle
    UNION ALL BY NAME SELECT * FROM links
    UNION ALL BY NAME SELECT * FROM throttled
    UNION ALL BY NAME SELECT * FROM fallbacks
    UNION ALL BY NAME SELECT * FROM leaks
    UNION ALL BY NAME SELECT * FROM clocks
)
-- Missing data comes first, since it casts doubt on the rest.
ORDER BY kind IN ('incomplete_capture', 'missing_ranks') DESC, cost_ns DESC NULLS LAST, size_bytes DESC NULLS LAST, run_name, rank_id, description
