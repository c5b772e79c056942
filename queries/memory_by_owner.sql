-- Who owns the memory in an msMemScope dump: one row per owner's path and per prefix of it, so PTA
-- includes PTA@model@weight. Blocks from before the recording are not counted.
--
-- needs memory_events: Record with msMemScope and --analysis=decompose.
-- column pool: The allocator. The driver's blocks (HAL) contain the other pools: never add them.
-- column process_id: The process.
-- column owner: The path, joined by @. A block without an owner counts under its pool's name.
-- column depth: The number of its labels.
-- column peak_bytes: The most that it held at once. Owners peak at different times.
-- column final_bytes: What it held at the end.
-- column allocation_count: The number of its blocks.
WITH blocks AS (
    SELECT
        run_name, capture_id, rank_id, device_id, pool, process_id, event_id, free_event_id, size_bytes,
        coalesce(owner, pool) AS path
    FROM memory_events
    WHERE source = 'memscope' AND event = 'alloc'
),
prefixes AS (
    SELECT path, depth, array_to_string(array_slice(labels, 1, depth), '@') AS owner
    FROM (
        SELECT path, labels, unnest(generate_series(1, CAST(cardinality(labels) AS BIGINT))) AS depth
        FROM (SELECT path, string_to_array(path, '@') AS labels FROM blocks GROUP BY path)
    )
),
changes AS (
    SELECT
        run_name, capture_id, rank_id, device_id, pool, process_id, owner, depth, sign,
        CASE sign WHEN 1 THEN event_id ELSE free_event_id END AS event_id,
        sign * size_bytes AS bytes
    FROM prefixes JOIN blocks USING (path) CROSS JOIN (VALUES (1), (-1)) AS signs (sign)
)
SELECT
    run_name, capture_id, rank_id, device_id, pool, process_id, owner, depth,
    max_running_sum(bytes, event_id) AS peak_bytes,
    sum(bytes) AS final_bytes,
    count(*) FILTER (WHERE sign = 1) AS allocation_count
FROM changes
WHERE event_id IS NOT NULL
GROUP BY 1, 2, 3, 4, 5, 6, 7, 8
ORDER BY run_name, rank_id, capture_id, device_id, pool, process_id, owner
