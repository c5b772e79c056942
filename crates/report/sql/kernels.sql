-- The 100 kernels that take the most time. Times are summed over all devices. Click a heading to sort.
SELECT
    left(name, 300) AS name, op_type, core_type,
    sum(total_ns) / CAST(nullif(sum(sum(total_ns)) OVER (), 0) AS DOUBLE) AS share_ratio,
    sum(total_ns) AS total_ns,
    sum(count) AS count,
    sum(total_ns) / CAST(sum(count) AS DOUBLE) AS mean_ns,
    min(min_ns) AS min_ns,
    max(max_ns) AS max_ns
FROM kernel_statistics
GROUP BY kernel_statistics.name, op_type, core_type
ORDER BY total_ns DESC NULLS LAST, 1, op_type, core_type
LIMIT 100
