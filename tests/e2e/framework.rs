//! torch_npu's `FRAMEWORK/` files, the links to operators and steps, and torch_npu's export.

use std::fs;
use std::path::{Path, PathBuf};

use npulake_format::IntoBytes;
use npulake_format::torch::{GcRecord, MemoryUsage, OpRange, Operator};

use crate::harness::{Scratch, assert_case_matches_vendor, case, edit, find, real};

const RANK_0: &str = "node-a_20169_20260919234150141_ascend_pt";

fn rank_0() -> PathBuf {
    case("training-job/capture").join(RANK_0)
}

/// A wrapper without a raw capture, whose readings are nanoseconds after 1.7e18.
fn bare_wrapper(scratch: &Scratch, files: &[(&str, Vec<u8>)]) -> PathBuf {
    let wrapper = scratch.path("in");
    fs::create_dir_all(wrapper.join("FRAMEWORK")).unwrap();
    let info = r#"{"end_info": {"collectionTimeEnd": 1700000000000001000, "MonotonicTimeEnd": 1000}}"#;
    fs::write(wrapper.join("profiler_info_6.json"), info).unwrap();
    for (name, bytes) in files {
        fs::write(wrapper.join("FRAMEWORK").join(name), bytes).unwrap();
    }
    wrapper
}

/// A record as releases up to 6.0.rc3 frame it.
fn old_record(numbers: &[u64], flags: &[u8], texts: &[(u16, &str)]) -> Vec<u8> {
    let frame = |kind: u16, value: &[u8]| [kind.as_bytes(), (value.len() as u32).as_bytes(), value].concat();
    let texts: Vec<u8> = texts.iter().flat_map(|&(kind, text)| frame(kind, text.as_bytes())).collect();
    frame(1, &[numbers.as_bytes(), flags, &texts].concat())
}

fn remove_raw_capture(wrapper: &Path) {
    fs::remove_dir_all(find(wrapper, "host/info.json").ancestors().nth(2).unwrap()).unwrap();
}

#[test]
fn a_training_job_matches_every_cell() {
    let scratch = Scratch::with(case("training-job/capture"));
    for rank in 0..4 {
        scratch.assert_matches_vendor(case(&format!("training-job/expected/rank_{rank}")), Some(rank), &[]);
    }
    assert_eq!(scratch.rows("SELECT DISTINCT framework, sources FROM captures"), [r#"torch,"raw,framework""#]);

    let per_step = |table| format!("SELECT step_id, count(*) FROM {table} WHERE rank_id = 0 GROUP BY 1 ORDER BY 1");
    assert_eq!(scratch.rows(&per_step("kernels")), ["11,60", "12,60", "13,60"]);
    assert_eq!(scratch.rows(&per_step("comm_ops")), ["11,31", "12,31", "13,31"]);
    let unlinked = "SELECT torch_op FROM kernels UNION ALL SELECT torch_op FROM comm_ops";
    assert_eq!(scratch.row(&format!("SELECT count(*) FROM ({unlinked}) WHERE torch_op IS NULL")), "0");

    let copies = "SELECT DISTINCT o.name FROM tasks t JOIN torch_ops o USING (capture_id, torch_op_id)
        WHERE t.rank_id = 0 AND runtime_type = 'MEMCPY_ASYNC'";
    assert_eq!(scratch.rows(copies), ["acl_memcpy_host_to_device"]);

    let leaked = "SELECT name, python_frame, step_id FROM memory_events
        WHERE rank_id = 1 AND event = 'alloc' AND freed_ns IS NULL AND size_bytes = 6291968 ORDER BY event_id";
    assert_eq!(
        scratch.rows(leaked),
        [11, 12, 13].map(|step| format!("aten::_to_copy,monitor.py(38): record_activation,{step}"))
    );
}

#[test]
fn a_real_capture_without_framework_files_gets_torch_s_export() {
    let Some(qwen) = real("captures/910b-qwen") else { return };
    let scratch = Scratch::with(qwen.join("capture"));
    scratch.assert_matches_vendor(qwen.join("expected-torch"), None, &[]);
    let details = fs::read_to_string(find(&scratch.path("out0"), "kernel_details.csv")).unwrap();
    assert!(
        details.starts_with("Device_id,Name,Type,Accelerator Core,Start Time(us),Duration(us),Wait Time(us),Block")
    );
}

#[test]
fn cann_s_operator_memory_matches_every_cell() {
    for name in ["chip5-memory", "graph-step-trace"] {
        let scratch = assert_case_matches_vendor(&case(name), &["--only", "operator_memory|memory_record"]);
        assert_eq!(scratch.row("SELECT source, pool FROM memory_peaks"), "cann,GE");
        assert_eq!(scratch.row("SELECT count(framework) FROM captures"), "0");
    }
}

#[test]
fn the_framework_s_times_need_neither_the_raw_capture_nor_profiler_info() {
    let sql = "SELECT count(*), min(start_ns), max(end_ns), count(step_id) FROM torch_ops";
    let whole = Scratch::with(rank_0()).row(sql);

    let alone = Scratch::new();
    remove_raw_capture(&alone.copy(rank_0(), "in"));
    alone.convert("in").expect(0);
    assert_eq!(alone.row(sql), whole);
    assert_eq!(alone.row("SELECT rank_id, process_id, framework, sources FROM captures"), "0,20169,torch,framework");
    assert_eq!(alone.row("SELECT count(*), count(device_id) FROM steps"), "3,0");

    let killed = Scratch::new();
    fs::remove_file(killed.copy(rank_0(), "in").join("profiler_info_0.json")).unwrap();
    killed.convert("in").expect(0);
    assert_eq!(killed.row(sql), whole);

    remove_raw_capture(&killed.path("in"));
    killed.convert("in").says("its times cannot be placed");
}

#[test]
fn an_unreadable_profiler_info_is_named_and_costs_no_rows() {
    let (scratch, sql) = (Scratch::new(), "SELECT count(*), min(start_ns), min(rank_id) FROM torch_ops");
    fs::write(scratch.copy(rank_0(), "in").join("profiler_info_0.json"), "{\"config\":").unwrap();
    scratch.convert("in").expect(3).says("profiler_info_0.json: cannot be read");
    assert_eq!(scratch.row(sql), Scratch::with(rank_0()).row(sql));
}

#[test]
fn the_layouts_of_2023_and_2024_fill_the_same_tables() {
    let call = |time, tag, name| old_record(&[time, 7, 5], &[tag], &[(2, name)]);
    let mark = |time, category, id, thread| old_record(&[time, category, id, thread, 5], &[], &[(2, "MatMul")]);
    let device_and_ids = [&[20, 3], [7u64, 5].as_bytes()].concat();
    let memory = |time, size: i64, total| old_record(&[4096, time, size as u64, total, 2048], &device_and_ids, &[]);
    let texts = [(3, "aten::mm"), (4, "float;float"), (5, "2,3;3,4"), (6, "m.py(3): forward;t.py(1): main")];
    let calls = [call(90, 1, ""), call(100, 0, "t.py(1): main"), call(110, 0, "_call_impl"), call(300, 1, "")];
    let gc = GcRecord { process: 5, start: 400, end: 450, ..Default::default() };
    let scratch = Scratch::new();
    let files = [
        ("torch.op_range", old_record(&[120, 200, 9, 5, 7, 7, 0], &[0], &texts)),
        ("torch.op_mark", [mark(130, 0, 0, 7), mark(210, 2, 4, 8), mark(140, 1, 4, 7), mark(220, 3, 4, 8)].concat()),
        ("torch.memory_usage", [memory(125, 512, 1024), memory(310, -512, 512)].concat()),
        ("torch.python_func_call", calls.concat()),
        ("torch.python_module_call", old_record(&[2, 7, 5], &[], &[(2, "281467"), (3, "Linear")])),
        ("torch.gc_record", gc.as_bytes().into()),
    ];
    scratch.convert(bare_wrapper(&scratch, &files)).expect(0);

    assert_eq!(
        scratch
            .rows("SELECT start_ns % 1000, kind, name, parent_op_id, module, input_shapes FROM torch_ops ORDER BY 1"),
        [
            r#"120,operator,aten::mm,,nn.Module: Linear_0,"2,3;3,4""#,
            "130,enqueue,MatMul,0,nn.Module: Linear_0,",
            "210,dequeue,MatMul,0,nn.Module: Linear_0,",
        ]
    );
    assert_eq!(
        scratch.rows("SELECT kind, name, duration_ns, depth, thread_id FROM python_calls ORDER BY start_ns"),
        ["python,t.py(1): main,200,0,7", "module,nn.Module: Linear_0,190,1,7", "gc,GC,50,0,"]
    );
    let block = "SELECT rank_id, device_id, name, size_bytes, freed_ns - time_ns, active_bytes FROM memory_events";
    assert_eq!(scratch.row(&format!("{block} WHERE event = 'alloc'")), "6,3,aten::mm,512,185,");
}

#[test]
fn the_host_the_workspace_and_cann_are_kept_apart_from_tensors() {
    let npu = MemoryUsage { device_type: MemoryUsage::NPU, size: 1024, allocated: 1024, ..Default::default() };
    let mut file = Vec::new();
    for record in [
        MemoryUsage { time: 1, device_type: 0, device: -1, size: -64, ..npu },
        MemoryUsage { time: 2, address: 1, ..npu },
        MemoryUsage { time: 3, address: 2, component: MemoryUsage::WORKSPACE, ..npu },
        MemoryUsage { time: 4, address: 3, allocator: MemoryUsage::CANN, allocated: 2048, ..npu },
    ] {
        record.write(&mut file);
    }
    let scratch = Scratch::new();
    scratch.convert(bare_wrapper(&scratch, &[("torch.memory_usage", file)])).expect(0);
    assert_eq!(
        scratch.rows("SELECT device_id, pool, event, size_bytes, owner FROM memory_events ORDER BY event_id"),
        [",HOST,free,64,", "0,PTA,alloc,1024,", "0,WORKSPACE,alloc,1024,", "0,PTA,alloc,1024,CANN"]
    );

    scratch.run(["export", "msprof", "lake", "-o", "out"]).expect(0);
    let rows = |name| fs::read_to_string(find(&scratch.path("out"), name)).unwrap();
    assert_eq!(rows("operator_memory.csv").lines().count(), 1 + 2);
    let records = rows("memory_record.csv");
    let components: Vec<_> = records.lines().skip(1).filter_map(|line| line.split(',').next()).collect();
    assert_eq!(components, ["PTA", "PTA+GE", "WORKSPACE", "PTA", "PTA+GE"]);
}

#[test]
fn no_record_is_lost_between_the_windows_of_a_large_file() {
    let (mut file, stack) = (Vec::new(), "model.py(1): forward;".repeat(4999));
    for start in 0..400 {
        let range = OpRange { start, end: start, thread: 7, ..Default::default() };
        Operator { range, name: b"aten::add", stack: Some(stack.as_bytes()), ..Default::default() }.write(&mut file);
    }
    let scratch = Scratch::new();
    scratch.convert(bare_wrapper(&scratch, &[("torch.op_range", file)])).expect(0);
    assert_eq!(scratch.row("SELECT count(*), count(DISTINCT start_ns) FROM torch_ops"), "400,400");
}

#[test]
fn damage_costs_only_the_damaged_records() {
    let decoded = |scratch: &Scratch| -> Vec<i64> {
        let sql = "SELECT records_decoded FROM diagnostics WHERE stream LIKE 'FRAMEWORK/%' ORDER BY stream";
        scratch.rows(sql).iter().map(|count| count.parse().unwrap()).collect()
    };
    let whole = decoded(&Scratch::with(rank_0()));
    let scratch = Scratch::new();
    for file in scratch.copy(rank_0(), "in").join("FRAMEWORK").read_dir().unwrap() {
        edit(&file.unwrap().path(), |bytes| {
            bytes.truncate(bytes.len() - 3);
            bytes.drain(1000..1007);
            bytes[500..530].fill(0xFF);
        });
    }
    scratch.convert("in").expect(3).says("FRAMEWORK/torch.memory_usage");
    let kept = decoded(&scratch);
    assert_eq!(kept.len(), 5);
    for (whole, kept) in whole.iter().zip(kept) {
        assert!((2..=8).contains(&(whole - kept)), "{kept} of {whole}");
    }
    // The last step's range ends last, so it is the record that was cut.
    assert_eq!(scratch.rows("SELECT step_id FROM steps ORDER BY 1"), ["11", "12"]);
}

#[test]
fn a_rule_replaces_the_steps() {
    let scratch = Scratch::new();
    let convert = |rule| scratch.run(["convert", rank_0().to_str().unwrap(), "-o", "lake", "--steps-from", rule]);
    convert("kernel:GatherV2$").expect(0);
    assert_eq!(scratch.row("SELECT min(source), min(step_id), max(step_id) FROM steps"), "kernel,1,6");
    assert_eq!(scratch.row("SELECT min(step_id), max(step_id) FROM kernels"), "1,6");

    convert("marker:no such marker").expect(0).says("--steps-from matches nothing in 1 capture");
    assert_eq!(scratch.row("SELECT count(step_id) FROM kernels"), "0");
    convert("GatherV2").expect(2).says("marker:REGEX or kernel:REGEX");
    convert("kernel:(").expect(2).says("unclosed group");
}

#[test]
fn without_the_raw_capture_s_clock_a_real_database_is_preferred() {
    let Some(exported) = real("exported/alexnet-db/rank0_ascend_pt") else { return };
    let scratch = Scratch::new();
    scratch.copy(exported, "in");
    scratch.copy(rank_0().join("FRAMEWORK"), "in/FRAMEWORK");
    scratch.convert("in").expect(0);
    assert_eq!(scratch.row("SELECT sources FROM captures"), "database");
    assert_eq!(scratch.row("SELECT count(*) > 0, count(*) - count(torch_op) FROM kernels"), "true,0");

    // The numbers of the vendor's analysis.db.
    scratch.run(["export", "msprof", "lake", "-o", "out"]).expect(0);
    let steps = fs::read_to_string(find(&scratch.path("out"), "step_trace_time.csv")).unwrap();
    assert!(steps.contains("\n0,50,8903.431,98071.947,4036.153,102108.1,25258.144,132233.522,"), "{steps}");
}
