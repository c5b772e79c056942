-- The blocks of CANN's graph engine, as the vendor pairs them: a release counts only if it names
-- the operator that allocated.
--
-- column name: The operator.
-- column size_bytes: The block's size.
-- column time_ns: When it was allocated.
-- column allocated_bytes: The pool's live total then.
-- column reserved_bytes: What the pool held then.
-- column freed_ns: When it was released.
-- column freed_allocated_bytes: The pool's live total then.
-- column freed_reserved_bytes: What the pool held then.
WITH events AS (
    SELECT * FROM memory_events WHERE source = 'cann' AND size_bytes > 0
)
SELECT
    a.run_name, a.capture_id, a.rank_id, a.device_id, a.name, a.size_bytes,
    a.time_ns, a.allocated_bytes, a.reserved_bytes,
    f.time_ns AS freed_ns, f.allocated_bytes AS freed_allocated_bytes, f.reserved_bytes AS freed_reserved_bytes
FROM events a
LEFT JOIN events f
    ON f.run_name = a.run_name AND f.capture_id = a.capture_id AND f.event_id = a.free_event_id
    AND coalesce(f.name, '') = coalesce(a.name, '')
WHERE a.event = 'alloc'
