-- The transfers between each two ranks, by kind of link and by message size within a factor of two.
WITH transfers AS (
    SELECT
        run_name, rank_id, remote_rank_id, group_id, remote_rank, link_type,
        CAST(log2(CAST(size_bytes AS DOUBLE)) AS INT) AS size_class,
        count(*) AS count,
        sum(size_bytes) AS size_bytes,
        sum(transfer_ns) AS transfer_ns
    FROM comm_tasks
    WHERE transfer_ns > 0 AND size_bytes > 0 AND link_type <> 'ON_CHIP'
    GROUP BY run_name, rank_id, remote_rank_id, group_id, remote_rank, link_type, size_class
),
members AS (
    SELECT run_name, group_id, local_rank AS remote_rank, min(rank_id) AS member_rank_id
    FROM comm_groups
    GROUP BY run_name, group_id, local_rank
),
links AS (
    SELECT transfers.*, coalesce(remote_rank_id, member_rank_id) AS dst_rank_id
    FROM transfers
    LEFT JOIN members USING (run_name, group_id, remote_rank)
)
SELECT
    run_name, rank_id AS src_rank_id, dst_rank_id, link_type, size_class,
    sum(count) AS count,
    sum(size_bytes) AS size_bytes,
    sum(transfer_ns) AS transfer_ns
FROM links
WHERE dst_rank_id <> rank_id
GROUP BY run_name, rank_id, dst_rank_id, link_type, size_class
