-- Slow links. Up to ten that take at least a tenth longer than links of their type, on messages of the same size.
SELECT src_rank_id AS from_rank_id, dst_rank_id AS to_rank_id, link_type, rate_bytes_per_s, slowdown, lost_ns
FROM slow_links
WHERE slowdown >= 1.1
ORDER BY lost_ns DESC, src_rank_id, dst_rank_id, link_type
LIMIT 10
