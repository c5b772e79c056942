-- The sites whose live bytes grow step after step. A site grows in a step if it ends it with more bytes
-- in more blocks, so a block that is replaced every step is no leak, even by a larger one. A site leaks
-- if it grew in most steps since it first did, also in the last one that it acted in, and has kept
-- nine tenths of that growth.
--
-- needs memory_events: Record with torch_npu's profile_memory=True, msprof --task-memory=on or msMemScope, or give the GE log.
-- needs steps: Call the profiler's step(), or convert with --steps-from.
-- param leak_min_steps = 3: The fewest steps in which a site must grow to be a leak.
-- column source: What recorded it: `torch`, `cann`, `memscope` or `ge_log`.
-- column pool: The allocator.
-- column name: The call site: its Python frame or, without one, its operator or its pool.
-- column operator: The operator that allocated the blocks.
-- column bytes_per_step: The median growth, over the steps in which it grew.
-- column leaked_bytes: Its growth over all steps.
-- column block_count: The number of blocks that it gained.
-- column step_count: The number of steps in which it grew.
-- column first_step_id: The first of them.
WITH ends AS (
    SELECT run_name, capture_id, max(step_id) AS last_step_id, max(end_ns) AS last_step_end_ns
    FROM steps
    GROUP BY run_name, capture_id
),
-- A block that is released between two steps was not kept. One that is released at the exit was.
releases_between_steps AS (
    SELECT run_name, capture_id, event_id
    FROM ends JOIN memory_events USING (run_name, capture_id)
    WHERE event = 'free' AND step_id IS NULL AND time_ns <= last_step_end_ns
),
-- A release carries the site of its allocation.
-- A site can only leak if one of its blocks outlives the steps. Few do, even among a million sites.
suspects AS (
    SELECT DISTINCT name, python_frame
    FROM ends JOIN memory_events USING (run_name, capture_id)
    WHERE event = 'alloc' AND step_id IS NOT NULL AND coalesce(freed_ns > last_step_end_ns, true)
),
events AS (
    SELECT e.*
    FROM suspects s
    RIGHT SEMI JOIN memory_events e
        ON (e.name IS NOT DISTINCT FROM s.name) AND (e.python_frame IS NOT DISTINCT FROM s.python_frame)
),
changes AS (
    SELECT
        e.run_name, e.capture_id, rank_id, device_id, source, pool, name, python_frame, step_id,
        sum(CASE event WHEN 'alloc' THEN size_bytes ELSE -size_bytes END) AS bytes,
        sum(CASE event WHEN 'alloc' THEN 1 ELSE -1 END) AS blocks
    FROM releases_between_steps r
    RIGHT ANTI JOIN events e
        ON e.run_name = r.run_name AND e.capture_id = r.capture_id AND e.free_event_id = r.event_id
    WHERE step_id IS NOT NULL
    GROUP BY 1, 2, 3, 4, 5, 6, 7, 8, 9
),
sites AS (
    SELECT
        run_name, capture_id, rank_id, device_id, source, pool, name AS operator, python_frame,
        CAST(median(bytes) FILTER (WHERE grows) AS BIGINT) AS bytes_per_step,
        sum(bytes) AS leaked_bytes,
        sum(blocks) AS block_count,
        count(*) FILTER (WHERE grows) AS step_count,
        min(step_id) FILTER (WHERE grows) AS first_step_id,
        sum(bytes) FILTER (WHERE grows) AS grown_bytes,
        max(step_id) FILTER (WHERE grows) = max(step_id) AS still_grows
    FROM (SELECT *, bytes > 0 AND blocks > 0 AS grows FROM changes)
    GROUP BY 1, 2, 3, 4, 5, 6, 7, 8
)
SELECT
    run_name, capture_id, rank_id, device_id, source, pool,
    coalesce(python_frame, operator, pool) AS name,
    operator, bytes_per_step, leaked_bytes, block_count, step_count, first_step_id
FROM ends JOIN sites USING (run_name, capture_id)
WHERE step_count >= (SELECT leak_min_steps FROM params)
    AND 2 * step_count > last_step_id - first_step_id + 1
    AND still_grows
    AND leaked_bytes >= 0.9 * grown_bytes
ORDER BY bytes_per_step DESC, run_name, rank_id, capture_id, device_id, source, pool, name, operator
