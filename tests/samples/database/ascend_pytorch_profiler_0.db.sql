-- Three steps of a millisecond, each with four operators that launch a kernel and allocate a block, and one collective.
CREATE TEMP TABLE step AS SELECT column1 AS s, 1772442900000000001 + column1 * 1000000 AS t FROM (VALUES (0), (1), (2));
CREATE TEMP TABLE op AS SELECT 4 * s + column1 AS n, t + 1000 + column1 * 100000 AS t FROM step, (VALUES (0), (1), (2), (3));

CREATE TABLE STRING_IDS(id, value);
INSERT INTO STRING_IDS VALUES (0, 'N/A'), (1, 'Add_1'), (2, 'AI_CORE'), (3, '"2,3;3"'), (4, 'launch'), (5, 'aic_total_cycles'),
    (6, 'hcom_allReduce__123_0_1'), (7, '77123'), (8, 'Memcpy'), (9, 'MsTx'), (10, 'read'), (11, 'aten::add'), (12, 'Enqueue'),
    (13, 'Dequeue@Add'), (14, 'float;float'), (15, 'PTA'), (16, 'a.py(1): f'), (17, 'app'), (18, 'allocate'), (19, 'release'),
    (20, 'Add'), (21, 'die 0'), (22, 'aic_mac_time'), (23, '2,3;3');
CREATE TABLE SESSION_TIME_INFO AS SELECT min(t) AS startTimeNs, max(t) + 1000000 AS endTimeNs FROM step;
CREATE TABLE HOST_INFO AS SELECT '7' AS hostUid, 'example-host' AS hostName;
CREATE TABLE NPU_INFO AS SELECT 0 AS id, 'Ascend910B' AS name;
CREATE TABLE RANK_DEVICE_MAP AS SELECT 0 AS rankId, 0 AS deviceId;
CREATE TABLE META_DATA AS SELECT 'parallel_group_info' AS name, '{"g":{"group_name":"tp","global_ranks":[0,1]}}' AS value;
CREATE TABLE STEP_TIME AS SELECT s + 1 AS id, t AS startNs, t + 999000 AS endNs FROM step;

CREATE TABLE PYTORCH_API(startNs, endNs, globalTid, connectionId, name, sequenceNumber, fwdThreadId, inputDtypes, inputShapes, callchainId, type);
INSERT INTO PYTORCH_API SELECT t, t + 9000, 42 << 32 | 42, NULL, 11, n, 0, 14, 23, 0, 50001 FROM op;
INSERT INTO PYTORCH_API SELECT t + 1000, t + 2000, 42 << 32 | 42, n, 12, NULL, NULL, NULL, NULL, NULL, 50002 FROM op;
INSERT INTO PYTORCH_API SELECT t + 10000, t + 15000, 42 << 32 | 44, n, 13, NULL, NULL, NULL, NULL, NULL, 50002 FROM op;
INSERT INTO PYTORCH_API SELECT t + 500, t + 900000, 42 << 32 | 42, NULL, 16, NULL, NULL, NULL, NULL, NULL, 50003 FROM step;
CREATE TABLE CONNECTION_IDS AS SELECT n AS id, 900 + n AS connectionId FROM op;
CREATE TABLE PYTORCH_CALLCHAINS AS SELECT 0 AS id, 16 AS stack, 0 AS stackDepth;
CREATE TABLE GC_RECORD AS SELECT t + 950000 AS startNs, t + 960000 AS endNs, 42 << 32 AS globalTid FROM step;

CREATE TABLE CANN_API(startNs, endNs, type, globalTid, connectionId, name);
INSERT INTO CANN_API SELECT t + 11000, t + 14000, 10000, 42 << 32 | 44, n, 4 FROM op;
INSERT INTO CANN_API SELECT t + 500000, t + 503000, 10000, 42 << 32 | 44, 100 + s, 4 FROM step;
CREATE TABLE TASK(startNs, endNs, globalTaskId, globalPid, deviceId, connectionId, taskType, contextId, streamId, taskId, modelId);
INSERT INTO TASK SELECT t + 20000, t + 70000, n, 42, 0, n, 2, 4294967295, 1, n, 4294967295 FROM op;
INSERT INTO TASK SELECT t + 510000, t + 600000, 100 + s, 42, 0, 100 + s, 8, 4294967295, 2, s, 4294967295 FROM step;
INSERT INTO TASK SELECT t + 700000, t + 700000, 200 + s, 42, 0, 4000000000 + s, 9, 4294967295, 1, 100 + s, -1 FROM step;
CREATE TABLE COMPUTE_TASK_INFO AS
    SELECT 1 AS name, n AS globalTaskId, 24 AS blockNum, 0 AS mixBlockNum, 2 AS taskType, 20 AS opType, 3 AS inputShapes FROM op;
CREATE TABLE TASK_PMU_INFO AS SELECT n AS globalTaskId, column1 AS name, 11.5 AS value FROM op, (VALUES (5), (22));
CREATE TABLE MEMCPY_INFO AS SELECT 100 + s AS globalTaskId, 64 AS size, 0 AS memcpyOperation FROM step;
CREATE TABLE ENUM_MEMCPY_OPERATION AS SELECT 0 AS id, 'host to device' AS name;
CREATE TABLE COMMUNICATION_OP AS SELECT t + 510000 AS startNs, t + 600000 AS endNs, 6 AS opName, 100 + s AS connectionId,
    7 AS groupName, s AS opId, 0 AS deviceId, 2 AS rankSize, 4 AS dataType, 16 AS count, 0 AS relay, 0 AS retry FROM step;
CREATE TABLE COMMUNICATION_TASK_INFO AS SELECT 100 + s AS globalTaskId, 8 AS taskType, 0 AS planeId, 1 AS isMaster, 7 AS groupName,
    5 AS notifyId, 0 AS srcRank, 1 AS dstRank, 64 AS size, 1 AS linkType, 0 AS transportType, s AS opId FROM step;
CREATE TABLE MSTX_EVENTS AS SELECT t + 690000 AS startNs, t + 695000 AS endNs, 10 AS message, 42 << 32 | 42 AS globalTid,
    65535 AS domainId, 0 AS category, 4000000000 + s AS connectionId FROM step;

CREATE TABLE OP_MEMORY AS SELECT t + 3000 AS allocationTime, t + 80000 AS releaseTime, 11 AS name, 1024 AS size, 0 AS deviceId,
    8 AS streamPtr, 2048 AS allocationTotalAllocated, 4096 AS allocationTotalReserved, 1024 AS releaseTotalAllocated,
    4096 AS releaseTotalReserved FROM op;
CREATE TABLE MEMORY_RECORD AS SELECT t + column1 AS timestamp, 15 AS component, 0 AS deviceId, 8 AS streamPtr,
    column2 AS totalAllocated, 4096 AS totalReserved FROM op, (VALUES (3000, 2048), (80000, 1024));
CREATE TABLE NPU_OP_MEM AS SELECT t + column1 AS timestampNs, 0 AS deviceId, column2 AS type, 512 AS addr, 256 AS size,
    column3 AS totalAllocate, 512 AS totalReserve, 42 << 32 | 44 AS globalTid, 1 AS operatorName
    FROM step, (VALUES (800000, 18, 256), (810000, 19, 0));

CREATE TEMP TABLE sample AS SELECT t + 500 AS timestampNs, 0 AS deviceId FROM step;
CREATE TABLE AICORE_FREQ AS SELECT *, 1800 AS freq FROM sample;
CREATE TABLE NPU_MEM AS SELECT *, 17 AS type, 8192 AS hbm, 0 AS ddr FROM sample;
CREATE TABLE NPU_MODULE_MEM AS SELECT *, 3 AS moduleId, 512 AS totalReserved FROM sample;
CREATE TABLE HBM AS SELECT *, 3 AS hbmId, 10 AS type, 1000 AS bandwidth FROM sample;
CREATE TABLE DDR AS SELECT *, 5 AS read, 6 AS write FROM sample;
CREATE TABLE LLC AS SELECT *, 0 AS llcId, 10 AS mode, 50 AS hitRate, 9 AS throughput FROM sample;
CREATE TABLE QOS AS SELECT *, 10 AS eventName, 9 AS bandwidth FROM sample;
CREATE TABLE HCCS AS SELECT *, 1 AS txThroughput, 2 AS rxThroughput FROM sample;
CREATE TABLE UB AS SELECT *, 1 AS portId, 2 AS txUdmaBind, 3 AS rxUdmaBind FROM sample;
CREATE TABLE SIO AS SELECT *, 21 AS name, 1 AS rxReq, 1 AS rxRsp, 1 AS rxSnp, 1 AS rxDat, 1 AS txReq, 1 AS txRsp, 1 AS txSnp, 1 AS txDat FROM sample;
