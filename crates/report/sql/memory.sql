-- Live memory over time. The eight allocators with the highest peaks; a dot marks each peak.
WITH highest AS (
    SELECT *, row_number() OVER (ORDER BY peak_live_bytes DESC, rank_id, capture_id, device_id, source) AS place
    FROM memory_peaks
    WHERE peak_live_bytes IS NOT NULL
    QUALIFY place <= 8
),
events AS (
    SELECT
        place, peak_live_bytes, event_id, allocated_bytes, reserved_bytes,
        coalesce('Rank ' || h.rank_id, 'NPU ' || h.device_id, 'Device') || ' ' || h.pool AS label,
        time_ns - min(time_ns) OVER (PARTITION BY h.capture_id) AS time_ns,
        peak_ns - min(time_ns) OVER (PARTITION BY h.capture_id) AS peak_ns
    FROM highest AS h
    JOIN memory_events AS e
        ON h.capture_id = e.capture_id AND h.source = e.source AND h.pool = e.pool
        AND coalesce(h.device_id, -1) = coalesce(e.device_id, -1)
    WHERE allocated_bytes IS NOT NULL
)
-- A slice keeps its highest value and its last, which holds until the next slice with an event.
SELECT
    place, label, peak_ns, peak_live_bytes,
    max(time_ns) AS time_ns,
    max(allocated_bytes) AS highest_bytes,
    last_value(allocated_bytes ORDER BY event_id) AS live_bytes,
    max(reserved_bytes) AS reserved_bytes
FROM (SELECT *, time_ns / (max(time_ns) OVER () / 300 + 1) AS slice FROM events)
GROUP BY place, label, peak_ns, peak_live_bytes, slice
ORDER BY time_ns, place
