-- Captures. Those with the same status and problem share a row.
SELECT status, problem, sources AS read_from, count(*) AS captures, min(rank_id) AS first_rank_id, sum(input_bytes) AS size_bytes
FROM captures
GROUP BY status, problem, sources
ORDER BY status = 'complete', captures DESC, first_rank_id, problem, sources
LIMIT 50
