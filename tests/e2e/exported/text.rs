//! Timelines and CSV files.

use std::fs;
use std::io::Read;

use flate2::read::GzDecoder;
use serde_json::{Value, json};

use super::{KERNELS, write};
use crate::harness::{Scratch, case, files_in, real};

const HEADER: &str = "Step Id,Name,Accelerator Core,Start Time(us),Duration(us),Input Shapes";

/// `kernel_details.csv` with these start times.
fn kernel_details(starts: impl IntoIterator<Item = String>) -> String {
    let row = |start| format!("7,Add,AI_CORE,{start},2.5,\"\"\"2,3;3\"\"\"\n");
    format!("{HEADER}\n{}", starts.into_iter().map(row).collect::<String>())
}

/// A scratch directory with the vendor's export of a case in `in/`.
fn with_export(case: &std::path::Path) -> Scratch {
    let scratch = Scratch::new();
    for file in files_in(&scratch.copy(case.join("expected"), "in")) {
        if file.extension().is_some_and(|it| it == "gz") {
            let mut bytes = Vec::new();
            GzDecoder::new(fs::File::open(&file).unwrap()).read_to_end(&mut bytes).unwrap();
            write(file.with_extension(""), bytes);
        }
    }
    scratch
}

#[test]
fn the_vendors_export_gives_what_its_raw_capture_does() {
    const COLLECTIVES: &str =
        "SELECT o.name, group_name, sequence, o.size_bytes, count(*), sum(t.size_bytes), count(call_id)
        FROM comm_ops o JOIN comm_tasks t USING (comm_op_id) JOIN comm_groups g ON g.group_id = o.group_id
        GROUP BY 1, 2, 3, 4 ORDER BY 1";
    const COUNTS: &str =
        "SELECT count(*) AS n, count(call_id), (SELECT count(*) FROM api_calls) AS api_calls, (SELECT count(*) FROM markers) AS markers,
        (SELECT count(*) FROM device_markers) AS device_markers, (SELECT count(*) FROM iterations) AS iterations FROM kernels";
    let names = "SELECT device_id, stream_id, task_id, name, op_type, input_shapes FROM kernels ORDER BY start_ns";
    for name in ["910a-hwts", "chip5-communication", "graph-step-trace", "mstx"] {
        let (raw, text) = (Scratch::new(), with_export(&case(name)));
        raw.convert(case(name).join("capture"));
        text.convert("in").expect(0);
        for sql in [names, COLLECTIVES, COUNTS] {
            assert_eq!(text.rows(sql), raw.rows(sql), "{name}: {sql}");
        }
    }
}

#[test]
fn a_real_timeline_alone_has_the_kernels_of_the_list() {
    for name in ["910b-attention", "910b-qwen"] {
        let Some(case) = real(&format!("captures/{name}")) else { return };
        let sql = "SELECT start_ns, name FROM kernels ORDER BY 1, 2";
        let kernels = |file| {
            let scratch = with_export(&case);
            scratch.convert(file).expect(0);
            scratch.rows(sql)
        };
        assert!(kernels("in/msprof.json") == kernels("in/op_summary.csv"), "{name}");
    }
}

#[test]
fn other_metric_groups_keep_their_names_and_units() {
    let sql = "SELECT core, metric, unit, count(*), round(log2(1 + avg(value))) FROM kernel_metrics GROUP BY 1, 2, 3 ORDER BY 1, 2";
    let (raw, text) = (Scratch::with(case("pmu-Memory").join("capture")), with_export(&case("pmu-Memory")));
    text.convert("in").expect(0);
    assert_eq!(text.rows(sql), raw.rows(sql));
}

#[test]
fn our_own_export_reads_back() {
    let raw = Scratch::with(case("910a-hwts").join("capture"));
    raw.run(["export", "msprof", "lake", "-o", "out"]).expect(0);
    assert_eq!(Scratch::with(raw.path("out")).rows(KERNELS), raw.rows(KERNELS));
}

#[test]
fn slices_add_up_and_earlier_exports_do_not() {
    let (whole, sliced) = (with_export(&case("910a-hwts")), Scratch::new());
    whole.convert("in").expect(0);
    let events: Vec<Value> = serde_json::from_slice(&fs::read(whole.path("in/msprof.json")).unwrap()).unwrap();
    let output = sliced.path("PROF_1/mindstudio_profiler_output");
    for (slice, events) in events.chunks(events.len() / 3 + 1).enumerate() {
        write(output.join(format!("msprof_slice_{slice}_2026010200000{slice}.json")), json!(events).to_string());
    }
    write(output.join("msprof_20260101000000.json"), json!(events).to_string());
    sliced.convert("PROF_1").expect(0);
    let sql = "SELECT count(*), count(call_id), count(name), sum(duration_ns) FROM tasks";
    assert_eq!(sliced.row(sql), whole.row(sql));

    fs::remove_file(output.join("msprof_slice_1_20260102000001.json")).unwrap();
    sliced.run(["convert", "PROF_1", "-o", "other"]).expect(3).says("comes without slice 1");
}

#[test]
fn the_older_layout_has_its_devices_in_the_names() {
    let scratch = Scratch::new();
    for (device, iteration) in [(2, 1), (2, 2), (3, 1)] {
        let csv =
            format!("Task ID,Stream ID,Op Name,Task Start Time(us),Task Duration(us)\n1,1,Add,{iteration}00.5,3\n");
        write(scratch.path(&format!("PROF_1/device_{device}/summary/op_summary_{device}_1_{iteration}.csv")), csv);
    }
    let task = json!([{"ph": "X", "name": "Add", "pid": 0, "tid": 1, "ts": 100.5, "dur": 3,
        "args": {"Task Type": "AI_CORE", "Stream Id": 1, "Task Id": 1}}]);
    write(scratch.path("PROF_1/device_3/timeline/msprof_3_1_1.json"), task.to_string());
    scratch.convert("PROF_1").expect(0);
    assert_eq!(
        scratch.rows("SELECT device_id, start_ns FROM kernels ORDER BY 1, 2"),
        ["2,100500", "2,200500", "3,100500"]
    );
}

#[test]
fn without_calls_the_arrows_lead_to_the_operator_even_in_an_unclosed_array() {
    let events = json!([
        {"ph": "X", "cat": "cpu_op", "name": "ProfilerStep#4", "pid": 9, "tid": 9, "ts": "1700000000000000.000", "dur": 50},
        {"ph": "X", "cat": "cpu_op", "name": "aten::mm", "pid": 9, "tid": 9, "ts": "1700000000000010.000", "dur": 5},
        {"ph": "s", "cat": "async_npu", "id": 1, "pid": 9, "tid": 9, "ts": "1700000000000010.000"},
        {"ph": "f", "cat": "async_npu", "id": 1, "pid": 9251, "tid": 2, "ts": "1700000000000090.001"},
        {"ph": "X", "name": "MatMul", "pid": 9251, "tid": 2, "ts": "1700000000000090.001", "dur": 7.5,
            "args": {"Task Type": "KERNEL_AICORE", "Task Id": 1, "connection_id": 5}},
    ]);
    let scratch = Scratch::new();
    write(scratch.path("trace_view.json"), events.to_string().replace("}]", "}, {\"ph\": \"X\", \"na"));
    scratch.convert("trace_view.json").expect(3).says("is cut short");
    let sql = "SELECT device_id, start_ns, name, torch_op, step_id, (SELECT count(*) FROM api_calls) AS api_calls FROM kernels";
    assert_eq!(scratch.row(sql), "3,1700000000000090001,MatMul,aten::mm,4,0");
}

#[test]
fn a_list_reads_the_same_after_a_spreadsheet() {
    let original = kernel_details(["1736412474730296.625\t".into()]);
    let european = "\u{feff}Kernels\r\n\r\nSTEP ID;Name;Accelerator Core;start time(us);Duration(us);Input Shapes\r\n\
        7;Add;AI_CORE;1736412474730296,625;2,5;\"\"\"2,3;3\"\"\"\r\n;;;;;\r\n";
    for csv in [&original, european] {
        let scratch = Scratch::new();
        write(scratch.path("kernel_details.csv"), csv);
        scratch.convert("kernel_details.csv").expect(0);
        let sql =
            "SELECT start_ns, duration_ns, input_shapes, step_id, (SELECT count(*) FROM steps) AS steps FROM kernels";
        assert_eq!(scratch.row(sql), "1736412474730296625,2500,\"2,3;3\",7,1");
    }
}

#[test]
fn a_damaged_list_says_what_happened_to_it() {
    let whole = kernel_details((0..9).map(|row| format!("17364124747302{row}1.625")));
    let lists = [
        (kernel_details((0..9).map(|row| format!("17364124747302{row}0"))), "timestamps were rounded to 10 us", "9"),
        (kernel_details(["1.73641E+15".into()]), "a spreadsheet rounded to", "0"),
        (whole[..whole.len() - 20].into(), "1 record cut short", "8"),
        (whole.replacen("\n7,", "\n\"1,007\",", 1), "without thousands separators", "9"),
        (whole.replace("Start Time", "Beginn"), "has no column `Start Time(us)`", "0"),
    ];
    for (csv, message, kernels) in lists {
        let scratch = Scratch::new();
        write(scratch.path("in/kernel_details.csv"), csv);
        scratch.convert("in").expect(3).says(message);
        assert_eq!(scratch.row("SELECT count(*) FROM kernels"), kernels);
    }
}

#[test]
fn memory_and_communication_files_are_enough() {
    let scratch = Scratch::new();
    let files = [
        (
            "operator_memory.csv",
            "Name,Size(KB),Allocation Time(us),Release Time(us),Allocation Total Allocated(MB),\
            Release Total Allocated(MB),Device Type\naten::empty,1024,100,300,3,2,NPU:6\n"
                .into(),
        ),
        (
            "memory_record.csv",
            "Component,Timestamp(us),Total Allocated(MB),Device Type\n\
            PTA,100,3,NPU:6\nPTA+GE,100,9,NPU:6\nPTA,300,2,NPU:6\nPTA,400,1.5,NPU:6\n"
                .into(),
        ),
        (
            "communication.json",
            json!({"step2": {"collective": {"Total Op Info": {}, "hcom_allReduce__615_0_1@18446744073709551615":
            {"Communication Time Info": {"Start Timestamp(us)": 150.5, "Elapse Time(ms)": 0.25}}}}})
            .to_string(),
        ),
        (
            "communication_matrix.json",
            json!({"step2": {"collective": {"allreduce-top1@5": {"0-1": {}}, "allreduce-total@5":
            {"0-1": {"Transport Type": "HCCS", "Transit Size(MB)": 1.5, "Transit Time(ms)": 0.125}}}}})
            .to_string(),
        ),
    ];
    for (name, contents) in files {
        write(scratch.path("w_ascend_pt/ASCEND_PROFILER_OUTPUT").join(name), contents);
    }
    scratch.convert("w_ascend_pt").expect(0);
    assert_eq!(
        scratch.rows("SELECT event, size_bytes, name, free_event_id FROM memory_events ORDER BY event_id"),
        ["alloc,1048576,aten::empty,1", "free,1048576,aten::empty,", "free,524288,,"]
    );
    let sql = "SELECT device_id, start_ns, duration_ns, group_id, step_id FROM comm_ops";
    assert_eq!(scratch.row(sql), "6,150500,250000,18446744073709551615,2");
    assert_eq!(scratch.row("SELECT remote_rank, size_bytes, transfer_ns FROM comm_link_totals"), "1,1500000,125000");
}
