-- from: biu_perf
-- process: Biu Perf
-- sort_index: 32
SELECT
    device_id,
    pipe AS name,
    start_ns,
    duration_ns,
    tid,
    'Group' || core_group || '-' || core AS track,
    core AS "Core Type",
    coalesce(block_id, 65535) AS "Block Id",
    checkpoint AS "Checkpoint Info"
FROM biu_perf
JOIN (
    SELECT *, CAST(row_number() OVER (ORDER BY track_group, track_core) AS BIGINT) - 1 AS tid
    FROM (SELECT DISTINCT core_group AS track_group, core AS track_core FROM biu_perf) AS cores
) AS tracks ON track_group = core_group AND track_core = core;
