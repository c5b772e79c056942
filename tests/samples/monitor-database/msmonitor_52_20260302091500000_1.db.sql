-- Eight launches, each with a kernel, a marker and a collective.
CREATE TEMP TABLE launch AS SELECT column1 AS n, 1772442900000000001 + column1 * 100000 AS t
    FROM (VALUES (1), (2), (3), (4), (5), (6), (7), (8));
CREATE TABLE STRING_IDS(id, value);
INSERT INTO STRING_IDS VALUES (0, 'Add'), (1, 'KERNEL_AIVEC'), (2, 'MsTx'), (3, 'forward'), (4, 'g'), (5, 'hcom_allReduce_');
CREATE TABLE TASK(startNs, endNs, deviceId, connectionId, globalTaskId, taskType, streamId);
INSERT INTO TASK SELECT t + 9000, t + 19000, 2, n, n, 1, 3 FROM launch;
INSERT INTO TASK SELECT t + 8000, t + 40000, 2, 4000000000 + n, 100 + n, 2, 3 FROM launch;
CREATE TABLE COMPUTE_TASK_INFO AS SELECT 0 AS name, n AS globalTaskId FROM launch;
CREATE TABLE CANN_API AS SELECT t AS startNs, t + 2000 AS endNs, 10000 AS type, 52 << 32 | 53 AS globalTid, n AS connectionId, 0 AS name FROM launch;
CREATE TABLE MSTX_EVENTS AS
    SELECT t AS startNs, t + 4000 AS endNs, 3 AS message, 52 << 32 | 53 AS globalTid, 4000000000 + n AS connectionId FROM launch;
CREATE TABLE COMMUNICATION_OP AS
    SELECT t + 50000 AS startNs, t + 80000 AS endNs, 4 AS groupName, 4 AS dataType, 100 AS count, 5 AS opType, 2 AS deviceId FROM launch;
CREATE TABLE META_DATA AS SELECT 'parallel_group_info' AS name, '{"g":{"group_name":"tp","global_ranks":[0,1]}}' AS value;
