CREATE TABLE memscope_dump("ID", "Event", "Event Type", "Name", "Timestamp(ns)", "Process Id", "Thread Id", "Device Id", "Ptr", "Attr");
INSERT INTO memscope_dump VALUES
    (1, 'MALLOC', 'HAL', 'N/A', 1772442900000001001, 1, 2, '0', '4096', '{"addr":"4096","size":"8192","owner":"","MID":"33"}'),
    (2, 'OP_LAUNCH', 'ATEN_START', 'add', 1772442900000002001, 1, 2, '0', 'N/A', '{}'),
    (3, 'MALLOC', 'PTA', 'N/A', 1772442900000003001, 1, 2, '0', '0x1400', '{"addr":"0x1400","size":"512","total":"8192","used":"512","owner":"PTA@ops"}'),
    (4, 'MALLOC', 'PTA', 'N/A', 1772442900000004001, 1, 2, '0', '0x1000', '{"addr":"0x1000","size":"256","total":"8192","used":"768","inefficient_type":"late_deallocation"}'),
    (5, 'ACCESS', 'WRITE', 'add', 1772442900000005001, 1, 2, '0', '0x1000', '{"addr":"0x1000","size":"256","type":"PTA","shape":"[1]","dtype":"half"}'),
    (6, 'OP_LAUNCH', 'ATEN_END', 'add', 1772442900000006001, 1, 2, '0', 'N/A', '{}'),
    (7, 'KERNEL_LAUNCH', 'KERNEL_LAUNCH', 'Add', 1772442900000007001, 1, 2, '0', 'N/A', '{"streamId":"1","taskId":"1"}'),
    (8, 'FREE', 'PTA', 'N/A', 1772442900000008001, 1, 2, '0', '0x1000', '{"addr":"0x1000","size":"-256","total":"8192","used":"512"}'),
    (9, 'MSTX', 'Range_start', 'step start', 1772442900000009001, 1, 2, '0', 'N/A', '{}'),
    (10, 'MSTX', 'Range_end', 'N/A', 1772442900000010001, 1, 2, '0', 'N/A', '{}'),
    (11, 'SYSTEM', 'STEP', '1', 1772442900000011001, 1, 2, 'N/A', 'N/A', '{}'),
    (32, 'FREE', 'HAL', 'N/A', 1772442900000032001, 1, 2, 'N/A', '4096', '{"addr":"4096","size":"0"}');
CREATE TABLE python_trace_1("FuncInfo", "StartTime(ns)", "EndTime(ns)", "Thread Id", "Process Id");
INSERT INTO python_trace_1 VALUES ('a.py(1): f', 1772442900000001501, 1772442900000009501, 2, 1);
