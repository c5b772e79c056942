-- Which devices ran below their rated frequency: one row per such device. An idle device slows down
-- to save power, which costs nothing; a drop while computing means heat or a power limit.
--
-- needs core_frequency: Record with msprof --task-time=on, or torch_npu's ProfilerActivity.NPU, on a
--   chip that reports its frequency, such as the 910B.
-- column rated_mhz: The rated frequency; if that is unknown, the highest that was seen.
-- column lowest_mhz: The lowest frequency.
-- column count: The number of times that a die fell below the rated frequency.
-- column low_ns: Time with a die below it.
-- column low_computing_ns: The part of that time with a kernel running.
-- column low_computing_ratio: That part, as a share of all computing.
-- column first_ns: When the first drop began.
WITH ends AS (
    SELECT run_name, capture_id, device_id, max(end_ns) AS end_ns, max(rated_frequency_mhz) AS rated_mhz
    FROM (
        SELECT run_name, capture_id, device_id, end_ns, rated_frequency_mhz FROM devices
        -- A process that died recorded no end.
        UNION ALL
        SELECT run_name, capture_id, device_id, end_ns, NULL FROM step_times
    )
    GROUP BY run_name, capture_id, device_id
),
periods AS (
    SELECT
        run_name, capture_id, rank_id, device_id, frequency_mhz,
        coalesce(rated_mhz, max(frequency_mhz) OVER (PARTITION BY run_name, capture_id, rank_id, device_id)) AS rated_mhz,
        lag(frequency_mhz) OVER die AS previous_mhz,
        time_ns AS start_ns,
        coalesce(lead(time_ns) OVER die, end_ns) AS end_ns
    FROM core_frequency LEFT JOIN ends USING (run_name, capture_id, device_id)
    WINDOW die AS (PARTITION BY run_name, capture_id, rank_id, device_id, die_id ORDER BY time_ns)
),
drops AS (
    SELECT
        run_name, capture_id, rank_id, device_id,
        max(rated_mhz) AS rated_mhz,
        min(frequency_mhz) AS lowest_mhz,
        count(*) FILTER (WHERE coalesce(previous_mhz >= rated_mhz, true)) AS count,
        union_length(start_ns, end_ns) AS low_ns,
        min(start_ns) AS first_ns
    FROM periods
    WHERE frequency_mhz < rated_mhz
    GROUP BY run_name, capture_id, rank_id, device_id
),
computing AS (
    SELECT
        run_name, capture_id, device_id,
        intersection_length(start_ns, end_ns, is_low) AS low_computing_ns,
        sum(end_ns - start_ns) FILTER (WHERE NOT is_low) AS computing_ns
    FROM (
        SELECT run_name, capture_id, device_id, start_ns, end_ns, true AS is_low
        FROM periods
        WHERE frequency_mhz < rated_mhz
        UNION ALL
        SELECT run_name, capture_id, device_id, start_ns, end_ns, false AS is_low
        FROM drops RIGHT SEMI JOIN overlap USING (run_name, capture_id, device_id)
        WHERE category = 'computing'
    )
    GROUP BY run_name, capture_id, device_id
)
SELECT
    run_name, capture_id, rank_id, device_id, rated_mhz, lowest_mhz, count, low_ns, low_computing_ns,
    low_computing_ns / CAST(computing_ns AS DOUBLE) AS low_computing_ratio,
    first_ns
FROM drops JOIN computing USING (run_name, capture_id, device_id)
ORDER BY low_computing_ns DESC, run_name, rank_id, capture_id, device_id
