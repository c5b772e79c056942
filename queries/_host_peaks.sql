-- The peak of the host's memory, disk and network use, and the capacity that msprof recommends for each.
--
-- column series: `resident_bytes`, `read_bytes_per_s`, `write_bytes_per_s` or `network_bytes_per_s`.
-- column peak: The largest value.
-- column recommended: The capacity of which the 98th percentile of the positive values takes 80 %.
WITH samples AS (
    SELECT run_name, capture_id, rank_id, 'resident_bytes' AS series, CAST(resident_bytes AS DOUBLE) AS amount
    FROM (SELECT *, row_number() OVER (PARTITION BY run_name, capture_id ORDER BY time_ns) AS nth FROM host_memory)
    -- msprof leaves out the first sample.
    WHERE nth > 1
    UNION ALL
    SELECT run_name, capture_id, rank_id, 'read_bytes_per_s', read_bytes_per_s FROM host_disk
    UNION ALL
    SELECT run_name, capture_id, rank_id, 'write_bytes_per_s', write_bytes_per_s FROM host_disk
    UNION ALL
    SELECT run_name, capture_id, rank_id, 'network_bytes_per_s', sum(received_bytes_per_s + sent_bytes_per_s)
    FROM host_network
    WHERE link_bytes_per_s IS NOT NULL
    GROUP BY run_name, capture_id, rank_id, time_ns
),
ranked AS (
    SELECT
        *,
        row_number() OVER (PARTITION BY run_name, capture_id, series, amount > 0 ORDER BY amount) AS nth,
        count(*) OVER (PARTITION BY run_name, capture_id, series, amount > 0) AS samples
    FROM samples
)
SELECT
    run_name, capture_id, rank_id, series,
    max(amount) AS peak,
    coalesce(min(amount) FILTER (WHERE amount > 0 AND 100 * (nth - 1) >= 98 * (samples - 1)), 0) / 0.8 AS recommended
FROM ranked
GROUP BY run_name, capture_id, rank_id, series
