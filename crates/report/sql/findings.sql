-- What is worth a look. The most serious comes first, with at most three of a kind.
SELECT kind, description, cost_ns, size_bytes, view_name, count(*) OVER (PARTITION BY kind) AS of_its_kind
FROM findings
QUALIFY row_number() OVER (PARTITION BY kind ORDER BY cost_ns DESC NULLS LAST, size_bytes DESC, rank_id, description) <= 3
ORDER BY kind IN ('incomplete_capture', 'missing_ranks') DESC, cost_ns DESC NULLS LAST, size_bytes DESC NULLS LAST, rank_id, description
