-- The transfers between each two ranks, by kind of link and by message size within a factor of two.
SELECT
    run_name, rank_id AS src_rank_id, remote_rank_id AS dst_rank_id, link_type,
    CAST(log2(CAST(size_bytes AS DOUBLE)) AS INT) AS size_class,
    count(*) AS count,
    sum(size_bytes) AS size_bytes,
    sum(transfer_ns) AS transfer_ns
FROM comm_tasks
WHERE transfer_ns > 0 AND size_bytes > 0 AND remote_rank_id <> rank_id AND link_type <> 'ON_CHIP'
GROUP BY run_name, rank_id, remote_rank_id, link_type, size_class
