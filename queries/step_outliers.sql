-- Which steps were unusually slow, and where the extra time went: one row per device and such step.
-- A step must exceed the device's median both by a factor and by five median deviations, so that
-- steps which always vary are no outliers.
--
-- needs steps: Give torch_npu's profiler a schedule and ProfilerActivity.CPU, or convert with
--   --steps-from.
-- param outlier_factor = 1.2: How many times the median a step must take to be an outlier.
-- column step_id: The step.
-- column duration_ns: Its length.
-- column median_ns: The median of the device's whole steps.
-- column excess_ns: The difference.
-- column mostly: The class that is furthest above its own median: `computing`,
--   `exposed_communication` or `free`.
-- column excess_computing_ns: Its computing time, less the median's.
-- column excess_exposed_communication_ns: The same for exposed communication.
-- column excess_free_ns: The same for free time.
WITH excesses AS (
    SELECT
        run_name, capture_id, rank_id, device_id, step_id, duration_ns,
        duration_ns - CAST(median(duration_ns) OVER device AS BIGINT) AS excess_ns,
        computing_ns - CAST(median(computing_ns) OVER device AS BIGINT) AS excess_computing_ns,
        exposed_communication_ns - CAST(median(exposed_communication_ns) OVER device AS BIGINT)
            AS excess_exposed_communication_ns,
        free_ns - CAST(median(free_ns) OVER device AS BIGINT) AS excess_free_ns
    FROM step_times
    WHERE NOT is_partial
    WINDOW device AS (PARTITION BY run_name, capture_id, rank_id, device_id)
),
spreads AS (
    SELECT
        *,
        duration_ns - excess_ns AS median_ns,
        median(abs(excess_ns)) OVER (PARTITION BY run_name, capture_id, rank_id, device_id) AS deviation_ns
    FROM excesses
)
SELECT
    run_name, capture_id, rank_id, device_id, step_id, duration_ns, median_ns, excess_ns,
    CASE greatest(excess_computing_ns, excess_exposed_communication_ns, excess_free_ns)
        WHEN excess_computing_ns THEN 'computing'
        WHEN excess_free_ns THEN 'free'
        ELSE 'exposed_communication'
    END AS mostly,
    excess_computing_ns, excess_exposed_communication_ns, excess_free_ns
FROM spreads CROSS JOIN params
WHERE duration_ns > outlier_factor * median_ns AND excess_ns > 5 * deviation_ns
ORDER BY excess_ns DESC, run_name, rank_id, capture_id, device_id, step_id
