-- How fast each link is. The colour is how many times longer it takes than links of its type, on messages of the same
-- size. Beyond 32 ranks, each cell is the worst of the links that it covers.
WITH ranks AS (SELECT max(rank_id) / 32 + 1 AS width FROM captures),
cells AS (
    SELECT *, dst_rank_id / width * width AS x_from, src_rank_id / width * width AS y_from
    FROM slow_links CROSS JOIN ranks
)
SELECT
    x_from, x_from + width - 1 AS x_to, y_from, y_from + width - 1 AS y_to,
    src_rank_id AS from_rank_id, dst_rank_id AS to_rank_id, link_type, rate_bytes_per_s, slowdown, lost_ns, size_bytes
FROM cells
QUALIFY row_number() OVER (PARTITION BY x_from, y_from ORDER BY slowdown DESC, src_rank_id, dst_rank_id, link_type) = 1
ORDER BY y_from, x_from
