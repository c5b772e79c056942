-- What changed between two runs, or two ranks: one row per time class, kind of kernel, kind of
-- collective and memory pool, the largest effect first. Times are per device and whole step.
-- `npulake diff` sets the parameters.
--
-- param base_run = 'default': The run to compare with.
-- param base_rank = -1: Its rank, or -1 for the mean of all.
-- param other_run = 'default': The run to compare.
-- param other_rank = -1: Its rank, or -1 for the mean of all.
-- needs kernels: Record with msprof --task-time=on, or torch_npu's ProfilerActivity.NPU.
-- column category: `time`, `kernel`, `collective` or `memory`.
-- column name: The time class, the operator type (or, at level 0, its name), or the source of the peak.
-- column detail: A kernel's input shapes, or a collective's parallel role.
-- column base_ns: Its time in the base.
-- column other_ns: Its time in the other.
-- column change_ns: The second less the first.
-- column base_bytes: The highest peak of live memory in the base.
-- column other_bytes: The same in the other.
-- column change_bytes: The second less the first.
-- column effect_ratio: The change, as a share of the base's step time or peak.
WITH sides AS (
    SELECT true AS is_base, base_run AS side_run, base_rank AS side_rank FROM params
    UNION ALL
    SELECT false, other_run, other_rank FROM params
),
whole_steps AS (
    SELECT
        is_base, run_name, capture_id, device_id, coalesce(step_id, -1) AS step_key,
        duration_ns, computing_ns, exposed_communication_ns, free_ns,
        1.0 / count(*) OVER (PARTITION BY is_base) AS weight
    FROM sides
    JOIN step_times ON run_name = side_run AND (side_rank < 0 OR rank_id = side_rank)
    WHERE NOT is_partial
),
times AS (
    SELECT is_base, 'time' AS category, name, '' AS detail, sum(weight * CASE name
        WHEN 'step' THEN duration_ns
        WHEN 'computing' THEN computing_ns
        WHEN 'exposed_communication' THEN exposed_communication_ns
        ELSE free_ns
    END) AS time_ns
    FROM whole_steps
    CROSS JOIN (VALUES ('step'), ('computing'), ('exposed_communication'), ('free')) AS classes (name)
    GROUP BY is_base, name
),
kernel_times AS (
    SELECT
        is_base, 'kernel' AS category, coalesce(op_type, name, 'unnamed') AS name, coalesce(input_shapes, '') AS detail,
        sum(weight * k.duration_ns) AS time_ns
    FROM whole_steps AS s
    JOIN kernels AS k
        ON s.run_name = k.run_name AND s.capture_id = k.capture_id AND s.device_id = k.device_id AND step_key = coalesce(k.step_id, -1)
    WHERE NOT is_communication
    GROUP BY 1, 3, 4
),
collective_times AS (
    SELECT
        is_base, 'collective' AS category, coalesce(op_type, 'unnamed') AS name, coalesce(role, '') AS detail,
        sum(weight * communication_ns) AS time_ns
    FROM whole_steps AS s
    JOIN step_communication AS c
        ON s.run_name = c.run_name AND s.capture_id = c.capture_id AND s.device_id = c.device_id AND step_key = coalesce(c.step_id, -1)
    LEFT JOIN comm_groups AS g ON g.run_name = c.run_name AND g.capture_id = c.capture_id AND g.group_id = c.group_id
    WHERE kind <> 'fused_kernel'
    GROUP BY 1, 3, 4
),
time_changes AS (
    SELECT
        category, name, nullif(detail, '') AS detail,
        CAST(round(sum(CASE WHEN is_base THEN time_ns ELSE 0 END)) AS BIGINT) AS base_ns,
        CAST(round(sum(CASE WHEN is_base THEN 0 ELSE time_ns END)) AS BIGINT) AS other_ns
    FROM (SELECT * FROM times UNION ALL SELECT * FROM kernel_times UNION ALL SELECT * FROM collective_times)
    GROUP BY category, name, detail
),
memory_changes AS (
    SELECT
        'memory' AS category, source AS name,
        max(peak_live_bytes) FILTER (WHERE is_base) AS base_bytes,
        max(peak_live_bytes) FILTER (WHERE NOT is_base) AS other_bytes
    FROM sides
    JOIN memory_peaks ON run_name = side_run AND (side_rank < 0 OR rank_id = side_rank)
    GROUP BY source
),
changes AS (
    SELECT
        category, name, detail,
        base_ns, other_ns, other_ns - base_ns AS change_ns,
        base_bytes, other_bytes, other_bytes - base_bytes AS change_bytes,
        CAST(coalesce(other_ns - base_ns, other_bytes - base_bytes) AS DOUBLE) / nullif(CASE category
            WHEN 'memory' THEN base_bytes
            ELSE max(CASE WHEN category = 'time' AND name = 'step' THEN base_ns END) OVER ()
        END, 0) AS effect_ratio
    FROM (SELECT * FROM time_changes UNION ALL BY NAME SELECT * FROM memory_changes)
)
SELECT * FROM changes
ORDER BY abs(effect_ratio) DESC NULLS LAST, category DESC, name, detail
