-- Which of a job's ranks have no capture: one row per stretch of them. A job has at least as many
-- ranks as its largest group. A run with a single rank is taken to be meant so.
--
-- column first_rank_id: The first missing rank.
-- column last_rank_id: The last.
-- column count: How many that is.
WITH present AS (
    SELECT DISTINCT run_name, rank_id FROM captures WHERE rank_id IS NOT NULL AND status <> 'failed'
),
-- One rank past the last closes a gap at the end.
bounds AS (
    SELECT run_name, rank_id FROM present
    UNION ALL
    SELECT run_name, max(size)
    FROM (SELECT run_name, rank_id + 1 AS size FROM present UNION ALL SELECT run_name, group_size FROM comm_groups)
    GROUP BY run_name
),
stretches AS (
    SELECT run_name, lag(rank_id, 1, -1) OVER (PARTITION BY run_name ORDER BY rank_id) + 1 AS first_rank_id, rank_id - 1 AS last_rank_id
    FROM bounds
    WHERE run_name IN (SELECT run_name FROM present GROUP BY run_name HAVING count(*) > 1)
)
SELECT run_name, first_rank_id, last_rank_id, last_rank_id - first_rank_id + 1 AS count
FROM stretches
WHERE first_rank_id <= last_rank_id
ORDER BY run_name, first_rank_id
