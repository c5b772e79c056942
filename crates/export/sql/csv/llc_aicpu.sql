-- from: llc_capacity
SELECT * EXCEPT (core_type) FROM _llc_capacity_sums WHERE core_type = 'ai' ORDER BY "Device_id"
