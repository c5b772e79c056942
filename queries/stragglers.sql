-- Which ranks make the others wait, and why: one row per rank. A rank is blamed only for time that it
-- took beyond its peers of the same pipeline stage, wherever in the job the waiting then shows up. A
-- rank that is late because it waited is not. No clocks are compared.
--
-- needs comm_ops: Record a distributed job with msprof --hccl=on, or torch_npu's ProfilerActivity.NPU.
-- column caused_wait_ns: How long the others waited because of this rank, summed over them.
-- column cause: `slow_compute` or `host_stall`, whichever caused more of that; null if none.
-- column slow_compute_ns: How much longer than its peers it computed.
-- column slow_compute_ratio: That time, as a share of what its peers computed.
-- column host_stall_ns: How much longer than is usual its device sat idle.
-- column worst_step_id: The step in which it caused the most waiting.
-- column suffered_wait_ns: How long it waited because of other ranks.
-- column passed_on_wait_ns: How long others waited for it while it was late through no fault of its own.
-- column duration_ns: The length of its steps that could be compared.
WITH excesses AS (
    SELECT
        c.run_name, c.rank_id, c.step_id, member, collective_id, start_ns, c.duration_ns,
        -- A step's excess is spread over the stretches between its collectives.
        coalesce(computing_before_ns * slow_ns / nullif(computing_ns, 0), 0) AS slow_ns,
        coalesce(free_before_ns * stall_ns / nullif(free_ns, 0), 0) AS stall_ns
    FROM (SELECT * FROM _step_excess WHERE slow_ns + stall_ns > 0) AS e
    RIGHT JOIN _collectives AS c
        ON e.run_name = c.run_name AND e.capture_id = c.capture_id AND e.device_id = c.device_id
        AND e.step_key = coalesce(c.step_id, -1)
),
traced AS (
    SELECT
        run_name, rank_id, step_id, slow_ns, stall_ns,
        trace_delay(member, collective_id, start_ns, duration_ns, CAST(slow_ns + stall_ns AS BIGINT))
            OVER (PARTITION BY run_name) AS blame
    FROM excesses
),
by_step AS (
    SELECT
        run_name, rank_id, step_id,
        sum(blame['caused_ns']) AS caused_ns,
        sum(blame['caused_ns'] * slow_ns / nullif(slow_ns + stall_ns, 0)) AS caused_by_compute_ns,
        sum(blame['suffered_ns']) AS suffered_ns,
        sum(blame['passed_on_ns']) AS passed_on_ns
    FROM traced
    GROUP BY run_name, rank_id, step_id
),
blamed AS (
    SELECT
        run_name, rank_id,
        sum(caused_ns) AS caused_wait_ns,
        sum(caused_by_compute_ns) AS caused_by_compute_ns,
        first_value(step_id ORDER BY caused_ns DESC, step_id) FILTER (WHERE caused_ns > 0) AS worst_step_id,
        sum(suffered_ns) AS suffered_wait_ns,
        sum(passed_on_ns) AS passed_on_wait_ns
    FROM by_step
    GROUP BY run_name, rank_id
),
own AS (
    SELECT
        run_name, rank_id,
        sum(slow_ns) AS slow_ns, sum(stall_ns) AS stall_ns, sum(computing_ns) AS computing_ns, sum(duration_ns) AS duration_ns
    FROM _step_excess
    GROUP BY run_name, rank_id
)
SELECT
    blamed.run_name, blamed.rank_id, caused_wait_ns,
    CASE
        WHEN caused_wait_ns = 0 THEN NULL
        WHEN 2 * caused_by_compute_ns >= caused_wait_ns THEN 'slow_compute'
        ELSE 'host_stall'
    END AS cause,
    CAST(slow_ns AS BIGINT) AS slow_compute_ns,
    slow_ns / nullif(computing_ns - slow_ns, 0) AS slow_compute_ratio,
    CAST(stall_ns AS BIGINT) AS host_stall_ns,
    worst_step_id, suffered_wait_ns, passed_on_wait_ns, duration_ns
FROM blamed
LEFT JOIN own ON blamed.run_name = own.run_name AND blamed.rank_id = own.rank_id
ORDER BY caused_wait_ns DESC, blamed.run_name, blamed.rank_id
