-- from: nic
SELECT * EXCEPT (traffic) FROM _port_summaries WHERE traffic = 'nic' ORDER BY "Device_id", "funcId"
