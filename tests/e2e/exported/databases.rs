//! `msprof_*.db` and `ascend_pytorch_profiler*.db`.

use std::fs;
use std::path::Path;

use rusqlite::Connection;

use super::write;
use crate::harness::{Scratch, case, files_in};

/// The oldest schema: a graph's kernel that runs twice, a collective, a marker and a sample.
const CANN: &str = r#"
    CREATE TABLE STRING_IDS(id, value);
    INSERT INTO STRING_IDS VALUES (0, 'N/A'), (1, 'Add_1'), (2, 'AI_CORE'), (3, '"2,3;3"'), (4, 'launch'),
        (5, 'aic_total_cycles'), (6, 'hcom_allReduce__123_0_1'), (7, '77123'), (8, 'Memcpy'), (9, 'MsTx'), (10, 'read'),
        (268435456, 'aten::add'), (268435457, 'Enqueue'), (268435458, 'Dequeue@Add'), (268435459, 'float;float');
    CREATE TABLE TASK(globalTaskId, startNs, endNs, deviceId, connectionId, taskType, contextId, streamId, taskId, modelId);
    INSERT INTO TASK VALUES (1, 3000, 3500, 5, 7, 2, 4294967295, 1, 1, 9), (1, 2000, 2400, 5, 7, 2, 4294967295, 1, 1, 9),
        (2, 4000, 4100, 5, 8, 8, 4294967295, 2, 1, 4294967295), (3, 5000, 5000, 5, 4000000003, 9, 4294967295, 1, 2, -1);
    CREATE TABLE COMPUTE_TASK_INFO(name, globalTaskId, block_dim, taskType, opType, inputShapes);
    INSERT INTO COMPUTE_TASK_INFO VALUES (1, 1, 24, 2, 0, 3);
    CREATE TABLE TASK_PMU_INFO(globalTaskId, name, value);
    INSERT INTO TASK_PMU_INFO VALUES (1, 5, 11.0), (1, 5, 22.0);
    CREATE TABLE CANN_API(startNs, endNs, type, globalTid, connectionId, name);
    INSERT INTO CANN_API VALUES (1500, 1600, 10000, 42 << 32 | 44, 7, 4);
    CREATE TABLE COMMUNICATION_OP(opName, startNs, endNs, connectionId, groupName, opId);
    INSERT INTO COMMUNICATION_OP VALUES (6, 4000, 4100, 8, 7, 1);
    CREATE TABLE COMMUNICATION_TASK_INFO(globalTaskId, taskType, planeId, notifyId, dstRank, size, linkType, opId);
    INSERT INTO COMMUNICATION_TASK_INFO VALUES (2, 8, 0, 9223372036854775807, 4294967295, 64, 1, 1);
    CREATE TABLE MSTX_EVENTS(startNs, endNs, message, globalTid, domainId, connectionId);
    INSERT INTO MSTX_EVENTS VALUES (1700, 1700, 10, 42 << 32 | 42, 65535, 4000000003);
    CREATE TABLE HBM(deviceId, timestampNs, bandwidth, hbmId, type);
    INSERT INTO HBM VALUES (5, 2500, 1000, 3, 10);"#;

/// An operator whose task goes through the queue, to a launch on `thread` at `time`.
fn torch(thread: i64, time: i64) -> String {
    format!(
        "CREATE TABLE PYTORCH_API(startNs TEXT, endNs TEXT, globalTid, connectionId, name, inputDtypes, inputShapes, type);
        INSERT INTO PYTORCH_API VALUES ({time} - 500, {time} - 300, 1, 2, 268435456, 268435459, NULL, 50001),
            ({time} - 400, {time} - 350, 1, 0, 268435457, NULL, NULL, 50002),
            ({time} - 1, {time} + 1, {thread}, 1, 268435458, NULL, NULL, 50002);
        CREATE TABLE CONNECTION_IDS(id, connectionId);
        INSERT INTO CONNECTION_IDS VALUES (0, 900), (1, 900), (2, 7);"
    )
}

fn create(path: &Path, scripts: &[&str]) -> Connection {
    write(path, "");
    let connection = Connection::open(path).unwrap();
    connection.execute_batch(&format!("PRAGMA synchronous = OFF; {}", scripts.join(";"))).unwrap();
    connection
}

fn converted(scripts: &[&str], code: i32) -> Scratch {
    let scratch = Scratch::new();
    create(&scratch.path("ascend_pytorch_profiler_3.db"), scripts);
    scratch.convert("ascend_pytorch_profiler_3.db").expect(code);
    scratch
}

#[test]
fn the_oldest_schema_fills_the_same_tables() {
    let scratch = converted(&[CANN, &torch(44, 1500)], 0);
    assert_eq!(
        scratch.rows("SELECT rank_id, start_ns, name, op_type, block_count, input_shapes, aic_cycles, torch_op FROM kernels ORDER BY 2"),
        ["3,2000,Add_1,,24,\"2,3;3\",11,aten::add", "3,3000,Add_1,,24,\"2,3;3\",22,aten::add"]
    );
    let sql = "SELECT o.device_id, op_type, t.group_id, link_type, notify_id, remote_rank, transfer_ns
        FROM comm_ops o JOIN comm_tasks t USING (comm_op_id)";
    assert_eq!(scratch.row(sql), "5,hcom_allReduce_,77123,HCCS,,,100");
    let sql = "SELECT marker_id, name, (SELECT count(*) FROM tasks) AS tasks, (SELECT max(unit_id) FROM hbm) FROM device_markers";
    assert_eq!(scratch.row(sql), "3,read,3,3");
}

#[test]
fn the_newest_block_count_wins_over_its_namesake() {
    let newest = "ALTER TABLE COMPUTE_TASK_INFO RENAME block_dim TO blockNum; ALTER TABLE COMPUTE_TASK_INFO ADD blockDim DEFAULT 3";
    assert_eq!(converted(&[CANN, newest], 0).row("SELECT DISTINCT block_count FROM kernels"), "24");
}

#[test]
fn without_calls_a_kernel_still_has_its_operator() {
    let scratch = converted(&[CANN, &torch(44, 1500), "DROP TABLE CANN_API"], 0);
    assert_eq!(
        scratch.row("SELECT DISTINCT torch_op, (SELECT count(*) FROM api_calls) AS api_calls FROM kernels"),
        "aten::add,0"
    );
}

#[test]
fn without_strings_times_are_kept_and_the_message_says_why() {
    let scratch =
        converted(&[CANN, "DROP TABLE STRING_IDS; INSERT INTO TASK(startNs, endNs) VALUES (9, 8), ('x', NULL)"], 3);
    assert_eq!(scratch.row("SELECT count(*), count(name), sum(duration_ns) FROM kernels"), "2,0,900");
    let problem = scratch.row("SELECT problem FROM captures");
    assert!(
        problem.contains("no table STRING_IDS") && problem.contains("2 records with an impossible time"),
        "{problem}"
    );
}

#[test]
fn rows_in_a_wal_file_count_and_the_input_stays_as_it_is() {
    let scratch = Scratch::new();
    let _writer = create(&scratch.path("in/msprof_20260101000000.db"), &["PRAGMA journal_mode = WAL", CANN]);
    let contents = || files_in(&scratch.path("in")).into_iter().map(|file| fs::read(file).unwrap()).collect::<Vec<_>>();
    let before = contents();
    scratch.convert("in").expect(0);
    assert_eq!(scratch.row("SELECT count(*) FROM kernels"), "2");
    assert!(before.len() == 3 && before == contents());
}

#[test]
fn a_file_that_is_no_database_fails_by_name() {
    let scratch = Scratch::new();
    write(scratch.path("in/msprof_20260101000000.db"), "no database");
    scratch.convert("in").expect(3).says("msprof_20260101000000.db cannot be opened as SQLite");
}

#[test]
fn repeated_exports_are_one_capture_and_collected_ranks_are_several() {
    let scratch = Scratch::new();
    create(&scratch.path("in/PROF_1/msprof_20260101000000.db"), &[CANN, "DELETE FROM TASK"]);
    create(&scratch.path("in/PROF_1/msprof_20260102000000.db"), &[CANN]);
    scratch.copy(case("910a-hwts").join("expected"), "in/PROF_1/mindstudio_profiler_output");
    for rank in 0..2 {
        create(&scratch.path(&format!("in/ascend_pytorch_profiler_{rank}.db")), &[CANN]);
    }
    scratch.convert("in").expect(0);
    assert_eq!(scratch.rows("SELECT rank_id, count(*) FROM kernels GROUP BY 1 ORDER BY 1"), ["0,2", "1,2", ",2"]);
}

#[test]
fn operators_from_a_database_link_to_raw_launches() {
    let scratch = Scratch::new();
    scratch.copy(case("910a-hwts").join("capture"), "job_ascend_pt");
    scratch.convert("job_ascend_pt").expect(0);
    let kernels = scratch.row("SELECT count(*) FROM kernels");
    let launch =
        scratch.row("SELECT thread_id, launch_ns FROM kernels JOIN api_calls USING (call_id) ORDER BY 2 LIMIT 1");
    let (thread, time) = launch.split_once(',').unwrap();

    let operators = torch(thread.parse().unwrap(), time.parse().unwrap());
    create(&scratch.path("job_ascend_pt/ASCEND_PROFILER_OUTPUT/ascend_pytorch_profiler.db"), &[CANN, &operators]);
    scratch.convert("job_ascend_pt").expect(0);
    let sql = "SELECT count(*) AS n, count(torch_op), (SELECT count(*) FROM hbm) AS hbm, (SELECT sources FROM captures) FROM kernels";
    assert_eq!(scratch.row(sql), format!("{kernels},1,0,\"raw,database\""));
}

#[test]
fn an_analysis_alone_gives_its_links() {
    let matrix = "CREATE TABLE CommAnalyzerMatrix(hccl_op_name, group_name, src_rank, dst_rank, transport_type,
            transit_size, transit_time, step);
        INSERT INTO CommAnalyzerMatrix VALUES ('allreduce-total', '77123', '0', '1', 'HCCS', 1.5, 0.25, 'step7'),
            ('allreduce-top1', '77123', '0', '1', 'HCCS', 1, 0.125, 'step7'), (NULL, NULL, '', '', '', '', '', '')";
    let scratch = Scratch::new();
    let job = scratch.path("job");
    let exports = |rank: u8| job.join(format!("rank{rank}_ascend_pt/ASCEND_PROFILER_OUTPUT"));
    create(&exports(0).join("analysis.db"), &[matrix]);
    create(&exports(1).join("analysis.db"), &[matrix]);
    create(&exports(1).join("ascend_pytorch_profiler_1.db"), &[CANN]);
    create(&exports(2).join("analysis.db"), &["CREATE TABLE StepTraceTime(step)"]);
    scratch.convert(job).expect(0);
    assert_eq!(scratch.rows("SELECT status FROM captures"), ["complete", "complete"]);
    let totals = "SELECT step_id, op_type, local_rank, remote_rank, size_bytes, transfer_ns FROM comm_link_totals";
    assert_eq!(scratch.rows(totals), ["7,allreduce,0,1,1500000,250000"]);
}
