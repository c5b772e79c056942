-- The transfers between each two ranks, by kind of link and by the kind of message that they are comparable within.
--
-- column size_class: The size within a factor of two: a message's or, in a matrix, a whole step's.
-- column op_type: The kind of operator, in a matrix. It stands in for the message sizes, which are unknown there.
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
-- A capture has these only if it has no tasks.
matrix AS (
    SELECT
        run_name, rank_id, group_id, remote_rank, op_type, size_bytes, transfer_ns,
        TRY_CAST(split_part(member_rank_ids, ',', remote_rank + 1) AS INT) AS remote_rank_id,
        CASE link_type WHEN 'RDMA' THEN 'ROCE' ELSE link_type END AS link_type,
        CAST(log2(CAST(size_bytes AS DOUBLE)) AS INT) AS size_class
    FROM (SELECT * FROM comm_link_totals WHERE transfer_ns > 0 AND size_bytes > 0 AND link_type <> 'LOCAL' AND remote_rank >= 0)
    LEFT JOIN (SELECT run_name, capture_id, group_id, member_rank_ids FROM comm_groups) USING (run_name, capture_id, group_id)
),
members AS (
    SELECT run_name, group_id, local_rank AS remote_rank, min(rank_id) AS member_rank_id
    FROM (
        SELECT run_name, rank_id, group_id, local_rank FROM comm_groups
        UNION ALL
        SELECT run_name, rank_id, group_id, local_rank FROM comm_link_totals
    )
    GROUP BY run_name, group_id, local_rank
),
links AS (
    SELECT sums.*, coalesce(remote_rank_id, member_rank_id) AS dst_rank_id
    FROM (SELECT * FROM transfers UNION ALL BY NAME SELECT * FROM matrix) AS sums
    LEFT JOIN members USING (run_name, group_id, remote_rank)
)
SELECT
    run_name, rank_id AS src_rank_id, dst_rank_id, link_type, size_class, op_type,
    sum(count) AS count,
    sum(size_bytes) AS size_bytes,
    sum(transfer_ns) AS transfer_ns
FROM links
WHERE dst_rank_id <> rank_id
GROUP BY run_name, rank_id, dst_rank_id, link_type, size_class, op_type
