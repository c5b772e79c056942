-- from: static_memory
SELECT
    'host' AS "Device_id",
    coalesce(name, 'TOTAL') AS "Op Name",
    coalesce(parent_name, '0') AS "Model Name",
    graph_id AS "Graph ID",
    coalesce(first_node, 4294967295) AS "Node Index Start",
    coalesce(last_node, 4294967295) AS "Node Index End",
    size_bytes / 1024.0 AS "Size(KB)"
FROM static_memory
ORDER BY graph_id, name IS NULL, first_node, name
