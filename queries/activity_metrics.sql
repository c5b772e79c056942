-- msMonitor's metrics, from any input: the summed duration of each kind of activity per device and
-- interval. Sums are plain, so streams that overlap count twice. A record counts whole in the interval
-- in which it ended, and a metric from dynolog's log in the one in which it was reported.
--
-- param interval_s = 60.0: The length of an interval. Intervals are aligned to the Unix epoch.
-- param kinds = 'all': The kinds to report, joined by commas, such as Kernel,API.
-- column kind: Kernel; API, the launches of operators; Communication; Hccl, the same operators timed by
--   markers; Marker, the ranges on a stream, once on the host and once on the device; or the host
--   calls Memory, MemSet and MemCpy. Host time has no device, unless MSPTI books it to one.
-- column interval_start_ns: When the interval began.
-- column duration_ns: The sum.
-- column count: The number of records or, from dynolog's log, of messages.
WITH calls AS (
    SELECT
        run_name, capture_id, rank_id, end_ns, duration_ns,
        CASE
            -- MSPTI names a launch after its operator.
            WHEN level = 'node' AND (name = 'launch' OR name = item) THEN 'API'
            WHEN starts_with(name, 'aclrtMalloc') OR starts_with(name, 'aclrtFree') THEN 'Memory'
            WHEN starts_with(name, 'aclrtMemset') THEN 'MemSet'
            WHEN starts_with(name, 'aclrtMemcpy') THEN 'MemCpy'
        END AS kind
    FROM api_calls
    WHERE level IN ('node', 'acl')
),
-- Where MSPTI reported memory calls as such, the same calls must not count again.
unreported_calls AS (
    SELECT calls.*
    FROM calls
    LEFT ANTI JOIN (SELECT DISTINCT run_name, capture_id, kind FROM memory_calls) reported
        ON calls.run_name = reported.run_name AND calls.capture_id = reported.capture_id AND calls.kind = reported.kind
    WHERE calls.kind IS NOT NULL
),
device_ranges AS (
    SELECT * FROM device_markers WHERE duration_ns > 0
),
host_ranges AS (
    SELECT markers.*
    FROM markers
    LEFT SEMI JOIN device_ranges
        ON markers.run_name = device_ranges.run_name AND markers.capture_id = device_ranges.capture_id
        AND markers.marker_id = device_ranges.marker_id
),
records AS (
    SELECT run_name, capture_id, rank_id, device_id, 'Kernel' AS kind, end_ns, duration_ns FROM kernels
    UNION ALL SELECT run_name, capture_id, rank_id, NULL AS device_id, kind, end_ns, duration_ns FROM unreported_calls
    UNION ALL SELECT run_name, capture_id, rank_id, device_id, 'Communication' AS kind, end_ns, duration_ns FROM comm_ops
    UNION ALL SELECT run_name, capture_id, rank_id, device_id, 'Hccl' AS kind, end_ns, duration_ns FROM hccl_calls
    UNION ALL SELECT run_name, capture_id, rank_id, device_id, 'Marker' AS kind, end_ns, duration_ns FROM device_ranges
    UNION ALL SELECT run_name, capture_id, rank_id, NULL AS device_id, 'Marker' AS kind, end_ns, duration_ns FROM host_ranges
    UNION ALL SELECT run_name, capture_id, rank_id, device_id, kind, end_ns, duration_ns FROM memory_calls
    UNION ALL SELECT run_name, capture_id, rank_id, device_id, kind, time_ns AS end_ns, duration_ns FROM monitor_reports
),
sums AS (
    SELECT
        run_name, capture_id, rank_id, device_id, kind,
        end_ns - end_ns % (SELECT greatest(CAST(round(interval_s * 1e9) AS BIGINT), 1) FROM params) AS interval_start_ns,
        sum(duration_ns) AS duration_ns,
        count(*) AS count
    FROM records
    GROUP BY 1, 2, 3, 4, 5, 6
)
SELECT sums.*
FROM sums, params
WHERE lower(kinds) = 'all' OR array_has(string_to_array(lower(replace(kinds, ' ', '')), ','), lower(kind))
ORDER BY run_name, rank_id, capture_id, interval_start_ns, kind, device_id
