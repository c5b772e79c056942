-- What was left out. Input streams that are damaged, are not decoded, or have records that were not used.
SELECT
    status, left(reason, 300) AS reason, min(stream) AS first_stream, count(*) AS streams,
    sum(records_left_out) AS records_left_out, sum(unreadable_bytes) AS unreadable_bytes
FROM diagnostics
WHERE status <> 'ok' OR records_left_out > 0
GROUP BY 1, 2
ORDER BY status <> 'damaged', streams DESC, first_stream
LIMIT 50
