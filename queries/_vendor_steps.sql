-- The device range that torch_npu gives each host step: from the work of its first launch to that
-- of its last. Ranges can overlap, and then the earlier step wins, or leave gaps. Every device of a
-- capture has the same ones.
--
-- column step_id: The step.
-- column host_start_ns: When it began on the host.
-- column start_ns: The earliest start in its first launch, or else the host's start.
-- column end_ns: The latest end in its last launch, or the host's end if that is later.
WITH work AS (
    -- Work without a known launch counts only in a step that has no other.
    SELECT
        run_name, capture_id, step_id,
        first_value(start_ns ORDER BY launch_ns NULLS LAST, start_ns) AS start_ns,
        first_value(end_ns ORDER BY launch_ns DESC NULLS LAST, end_ns DESC) AS end_ns
    FROM _torch_launches
    GROUP BY run_name, capture_id, step_id
)
SELECT
    run_name, capture_id, rank_id, device_id, step_id,
    steps.start_ns AS host_start_ns,
    coalesce(work.start_ns, steps.start_ns) AS start_ns,
    greatest(work.end_ns, steps.end_ns) AS end_ns
FROM steps
LEFT JOIN work USING (run_name, capture_id, step_id)
WHERE source NOT IN ('user_step', 'graph_iteration')
