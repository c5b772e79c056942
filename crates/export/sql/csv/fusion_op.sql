-- from: fused_operators
SELECT
    'host' AS "Device_id",
    model_name AS "Model Name",
    model_id AS "Model ID",
    name AS "Fusion Op",
    original_names AS "Original Ops",
    input_bytes / 1024.0 AS "Memory Input(KB)",
    output_bytes / 1024.0 AS "Memory Output(KB)",
    weight_bytes / 1024.0 AS "Memory Weight(KB)",
    workspace_bytes / 1024.0 AS "Memory Workspace(KB)",
    total_bytes / 1024.0 AS "Memory Total(KB)"
FROM fused_operators
LEFT JOIN (SELECT model_id AS named_id, name AS model_name FROM models) ON named_id = model_id
ORDER BY model_id, "Fusion Op", original_names
