use std::io::{Cursor, Write};

use rusqlite::Connection;
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::{input, planted};
use crate::harness::{Scratch, case};

/// The start of a minute.
const T: i64 = 1_772_442_900_000_000_000;

const METRICS: &str = "SELECT kind, device_id, duration_ns FROM activity_metrics ORDER BY 1, 2";

#[test]
fn rotated_jsonl_files_give_the_planted_sums_without_their_cut_line() {
    let scratch = Scratch::new();
    scratch.convert(case("msmonitor-jsonl")).expect(3).says("1 record cut off").says("Converted 1 capture");
    let totals = planted("msmonitor-jsonl")["total_duration_ns"].as_object().unwrap().clone();
    let expected: Vec<_> = totals.iter().map(|(kind, total)| format!("{kind},{total}")).collect();
    let sums = "SELECT kind || CASE WHEN kind <> 'Marker' THEN '' WHEN device_id IS NULL THEN ' host' ELSE ' device' END, \
                sum(duration_ns) FROM activity_metrics GROUP BY 1 ORDER BY 1";
    assert_eq!(scratch.rows(sums), expected);

    let launches = "SELECT count(*) > 0, bool_and(k.name = c.name AND c.start_ns = launch_ns AND k.rank_id = 3) \
                    FROM kernels k JOIN api_calls c USING (call_id)";
    assert_eq!(scratch.row(launches), "true,true");
    let groups = "SELECT DISTINCT group_id, group_name FROM comm_ops JOIN comm_groups USING (group_id) \
                  WHERE size_bytes = 2 * element_count";
    assert_eq!(scratch.row(groups), "5862276093215481612,group_name_0");
}

#[test]
fn bad_lines_are_counted_and_the_closing_records_are_read() {
    let scratch = Scratch::new();
    let call = |kind| format!(r#"{{"kind":"{kind}","name":"a\"b","startNs":{T},"endNs":{},"threadId":1}}"#, T + 5);
    let lines = [
        &call("API"),
        &call("NodeAPI"),
        &call("AclAPI"),
        &call("Kernel"),
        r#"{"kind":"API","startNs":9,"endNs":5}"#,
        "{]",
        r#"{"kind":"parallel_group_info","value":"{\"g\":{\"group_name\":\"tp\",\"global_ranks\":[0,1]}}"}"#,
        r#"{"device":[0],"kind":"rank_device_map","rank":0}"#,
    ];
    let ran = scratch.convert(input(&scratch, "renamed.txt", format!("\u{feff}{}", lines.join("\r\n\r\n")))).expect(3);
    ran.says("1 record without a device")
        .says("1 record with an impossible time")
        .says("1 record that cannot be parsed");
    assert_eq!(scratch.rows("SELECT level FROM api_calls WHERE name = 'a\"b' ORDER BY 1"), ["acl", "node"]);
    assert_eq!(scratch.row("SELECT role, group_size FROM comm_groups"), "tp,2");
}

#[test]
fn a_database_gives_the_same_sums_with_and_without_its_strings() {
    let scratch = Scratch::new();
    let path = input(&scratch, "msmonitor_52_20260302091500000_1.db", "");
    let database = Connection::open(&path).unwrap();
    let tables = format!(
        "CREATE TABLE STRING_IDS(id, value);
         INSERT INTO STRING_IDS VALUES (0, 'Add'), (1, 'KERNEL_AIVEC'), (2, 'MsTx'), (3, 'forward'), (4, 'g'), (5, 'hcom_');
         CREATE TABLE TASK(startNs, endNs, deviceId, connectionId, globalTaskId, taskType, streamId);
         INSERT INTO TASK VALUES ({T} + 9, {T} + 19, 2, 7, 0, 1, 3), ({T}, {T} + 40, 2, 4000000001, 1, 2, 3);
         CREATE TABLE COMPUTE_TASK_INFO(name, globalTaskId); INSERT INTO COMPUTE_TASK_INFO VALUES (0, 0);
         CREATE TABLE CANN_API(startNs, endNs, type, globalTid, connectionId, name);
         INSERT INTO CANN_API VALUES ({T}, {T} + 2, 10000, 52 << 32 | 53, 7, 0);
         CREATE TABLE MSTX_EVENTS(startNs, endNs, message, globalTid, connectionId);
         INSERT INTO MSTX_EVENTS VALUES ({T}, {T} + 4, 3, 52 << 32 | 53, 4000000001);
         CREATE TABLE COMMUNICATION_OP(startNs, endNs, groupName, dataType, count, opType, deviceId);
         INSERT INTO COMMUNICATION_OP VALUES ({T}, {T} + 30, 4, 4, 100, 5, 2);"
    );
    database.execute_batch(&tables).unwrap();
    let sums = ["API,,2", "Communication,2,30", "Kernel,2,10", "Marker,2,40", "Marker,,4"];
    scratch.convert(&path).expect(0);
    assert_eq!(scratch.rows(METRICS), sums);
    let names = "SELECT k.rank_id, k.name, core_type, thread_id, m.name, size_bytes \
                 FROM kernels k JOIN api_calls USING (call_id), device_markers m, comm_ops";
    assert_eq!(scratch.row(names), "1,Add,AI_VECTOR_CORE,53,forward,400");

    database.execute_batch("DROP TABLE STRING_IDS").unwrap();
    scratch.convert(&path).expect(3).says("has no names");
    assert_eq!(scratch.rows(METRICS), sums);
}

#[test]
fn the_samples_lines_give_every_kind_that_they_print() {
    let scratch = Scratch::new();
    let span = |length| format!("start: {T}, end: {}, deviceId: 1, streamId: 4294967295, correlationId: 1", T + length);
    let host = |flag, at, name| {
        format!(
            "[MARKER] flag: {flag}, sourceKind: HOST_DATA, timestamp: {}, threadId: 2, name: {name}, domain: ",
            T + at
        )
    };
    let device = |flag, at| {
        format!(
            "[MARKER] flag: {flag}, sourceKind: DEVICE_DATA, timestamp: {}, deviceId: 1, streamId: 2, name: ",
            T + at
        )
    };
    let lines = [
        "========== UserBufferRequest ============".into(),
        format!("[KERNEL] type: KERNEL_AIVEC, name: Add, {}", span(1)),
        format!("[API] name: Add, {}", span(2)),
        format!("[HCCL] {}, bandWidth: 1.500000, name: HcclAllReduce, commName: g", span(3)),
        format!("[MEMORY] operationType: ALLOCATION, {}, address: 4096, bytes:64", span(4)),
        format!("[MEMSET] value: 0, bytes: 64, {}, isAsync: 0", span(5)),
        format!("[MEMCPY] copyKind: HTOD, bytes: 64, {}, isAsync: 1", span(6)),
        host(16, 0, "a, b"),
        host(1, 1, "mark"),
        host(32, 7, ""),
        host(2, 8, "never ends"),
        device(16, 10),
        device(32, 18),
        String::new(),
    ];
    scratch.convert(input(&scratch, "sample.out", lines.join("\n"))).expect(0);
    let sums =
        ["API,,2", "Hccl,1,3", "Kernel,1,1", "Marker,1,8", "Marker,,7", "MemCpy,1,6", "MemSet,1,5", "Memory,1,4"];
    assert_eq!(scratch.rows(METRICS), sums);
    let details = "SELECT m.name, CAST(bandwidth_bytes_per_s AS BIGINT), operation, allocated_bytes \
                   FROM device_markers m, hccl_calls, memory_calls, memory_events WHERE is_async";
    assert_eq!(scratch.row(details), "\"a, b\",1500000000,host to device,64");
}

#[test]
fn dynolog_s_metrics_are_summed_again() {
    let scratch = Scratch::new();
    let line = |(device, duration, kind)| {
        format!(
            "I20260302 09:15:00.1 7 IPCMonitor.cpp:162] Received data message : \
             {{\"deviceId\":{device},\"duration\":{duration},\"kind\":\"{kind}\",\"timestamp\":{T}}}\nI2026 other\n"
        )
    };
    let messages = [(0i64, 5, "Kernel"), (-1, 6, "API"), (4_294_967_295, 1, "Marker"), (4_294_967_295, 2, "Marker")];
    scratch.convert(input(&scratch, "dynolog.INFO", messages.map(line).concat())).expect(0);
    assert_eq!(scratch.rows(METRICS), ["API,,6", "Kernel,0,5", "Marker,,3"]);
}

#[test]
fn an_ordinary_capture_has_metrics_too() {
    let scratch = Scratch::with(case("mstx/capture"));
    let totals =
        "SELECT sum(duration_ns) FROM activity_metrics GROUP BY kind HAVING kind IN ('API', 'Kernel') ORDER BY kind";
    let sum = |rows| scratch.row(&format!("SELECT sum(duration_ns) FROM {rows}"));
    assert_eq!(scratch.rows(totals), [sum("api_calls WHERE name = 'launch'"), sum("kernels")]);
}

#[test]
fn spreadsheets_and_tensorboard_files_are_named_with_the_form_to_use() {
    let workbook = |strings: &str| {
        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        zip.start_file("xl/sharedStrings.xml", SimpleFileOptions::default()).unwrap();
        zip.write_all(strings.as_bytes()).unwrap();
        zip.finish().unwrap().into_inner()
    };
    let scratch = Scratch::new();
    input(&scratch, "saved.xlsx", workbook("<t>Name</t><t>Start(us)</t><t>End(us)</t>"));
    input(&scratch, "budget.xlsx", workbook("<t>Euros</t>"));
    input(&scratch, "device_0/tfevents.pb", "x");
    let ran =
        scratch.convert(scratch.path("in")).says("saved.xlsx is a spreadsheet").says("tfevents.pb is a TensorBoard");
    assert!(ran.code != 0 && !ran.says("--log-file").stderr.contains("budget"));
}
