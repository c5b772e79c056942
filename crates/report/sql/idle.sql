-- Why devices sat idle. The eight largest causes, summed over all devices.
SELECT
    replace(cause, '_', ' ') AS cause,
    left(coalesce(python_frame, call), 300) AS place,
    sum(total_ns) AS total_ns,
    sum(total_ns) / CAST(sum(sum(total_ns)) OVER () AS DOUBLE) AS share_ratio
FROM idle_causes
WHERE total_ns > 0
GROUP BY 1, 2
ORDER BY total_ns DESC, cause, place
LIMIT 8
