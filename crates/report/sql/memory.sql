-- Live memory over time. The eight allocators with the highest peaks; a dot marks each peak.
WITH highest AS (
    SELECT *, row_number() OVER (ORDER BY peak_live_bytes DESC, rank_id, capture_id, device_id, source) AS place
    FROM memory_peaks
    WHERE peak_live_bytes IS NOT NULL
    QUALIFY place <= 8
),
events AS (
    SELECT place, h.capture_id, event_id, time_ns, allocated_bytes, reserved_bytes
    FROM highest AS h
    JOIN memory_events AS e
        ON h.capture_id = e.capture_id AND h.source = e.source AND h.pool = e.pool
        AND coalesce(h.device_id, -1) = coalesce(e.device_id, -1)
    WHERE allocated_bytes IS NOT NULL
),
-- Reading the events twice costs less than a window, which would hold them all.
spans AS (
    SELECT capture_id, min(time_ns) AS first_ns, max(max(time_ns) - min(time_ns)) OVER () / 300 + 1 AS slice_ns
    FROM events
    GROUP BY capture_id
),
-- A slice keeps its highest value and its last, which holds until the next slice with an event.
slices AS (
    SELECT
        place, first_ns,
        max(time_ns) - first_ns AS time_ns,
        max(allocated_bytes) AS highest_bytes,
        last_value(allocated_bytes ORDER BY event_id) AS live_bytes,
        max(reserved_bytes) AS reserved_bytes
    FROM spans JOIN events USING (capture_id)
    GROUP BY place, first_ns, (time_ns - first_ns) / slice_ns
)
SELECT
    place, coalesce('Rank ' || rank_id, 'NPU ' || device_id, 'Device') || ' ' || pool AS label,
    highest.peak_ns - first_ns AS peak_ns, peak_live_bytes, time_ns, highest_bytes, live_bytes, reserved_bytes
FROM highest JOIN slices USING (place)
ORDER BY time_ns, place
