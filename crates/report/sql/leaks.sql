-- Leaks. The call sites whose live bytes grow step after step, up to 20.
SELECT rank_id, left(name, 300) AS allocated_in, operator, bytes_per_step AS per_step_bytes, leaked_bytes, step_count AS steps
FROM memory_leaks
ORDER BY leaked_bytes DESC, rank_id, name
LIMIT 20
