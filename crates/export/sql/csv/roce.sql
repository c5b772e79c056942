-- from: roce
SELECT * EXCEPT (traffic) FROM _port_summaries WHERE traffic = 'roce' ORDER BY "Device_id", "funcId"
