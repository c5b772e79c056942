//! What no case has, on records that the tests put into a copy of one. And damage.

use std::fs;
use std::path::PathBuf;

use npulake_format::aicpu::{AicpuRecord, Node, OldNode, Report};
use npulake_format::device::{
    BlockCount, HwtsLog, HwtsPmu, IdMode, IdWords, L2CacheRecord, SocPmu, StarsLog, TaskProgress, TsCounters, TsHeader,
    TsTimeline,
};
use npulake_format::graph::CapturedOperator;
use npulake_format::host::{CopyInfo, MAGIC, RUNTIME_TYPES, TaskTrack};
use npulake_format::{IntoBytes, Record};
use serde_json::Value;

use super::{exported, timeline};
use crate::harness::{Scratch, converted, copy_of, edit, files_in, remove_files};

/// A case's capture, to be changed.
struct Draft {
    scratch: Scratch,
    root: PathBuf,
}

impl Draft {
    fn of(name: &str) -> Self {
        let (scratch, root) = copy_of(name);
        // The markers state sizes.
        remove_files(&root, ".done");
        Self { scratch, root }
    }

    fn slice(&self, stem: &str) -> PathBuf {
        files_in(&self.root).into_iter().find(|it| it.file_name().unwrap().to_str().unwrap().contains(stem)).unwrap()
    }

    fn read<R: Record + Copy>(&self, stem: &str) -> Vec<R> {
        npulake_format::framing::records(&fs::read(self.slice(stem)).unwrap()).to_vec()
    }

    fn take<R: Record + Copy>(&self, stem: &str) -> Vec<R> {
        let records = self.read(stem);
        fs::remove_file(self.slice(stem)).unwrap();
        records
    }

    /// Writes a stream into the directory of another.
    fn add(&self, stream: &str, beside: &str, bytes: &[u8]) {
        fs::write(self.slice(beside).with_file_name(format!("{stream}.slice_0")), bytes).unwrap();
    }

    /// Sets a key in every metadata file of a kind.
    fn set(&self, file: &str, key: &str, value: &str) {
        for path in files_in(&self.root).iter().filter(|it| it.file_name().unwrap().to_str().unwrap().starts_with(file))
        {
            edit(path, |bytes| {
                let mut json: Value = serde_json::from_slice(bytes).unwrap();
                json[key] = value.into();
                *bytes = json.to_string().into();
            });
        }
    }

    #[track_caller]
    fn convert(self, code: i32) -> Scratch {
        self.scratch.convert(&self.root).expect(code);
        self.scratch
    }
}

fn original(name: &str, sql: &str) -> Vec<String> {
    let rows = converted(name).rows(sql);
    assert!(!rows.is_empty());
    rows
}

fn ts_header(tag: u8, tick: u64) -> TsHeader {
    TsHeader { mode: 1, tag, size: 40, tick, ..Default::default() }
}

const KERNELS: &str =
    "SELECT name, start_ns, end_ns, aic_cycles, aic_time_ns, aic_mac_ratio FROM kernels ORDER BY start_ns";

/// The 310P's case as a 310 would have logged it.
fn as_310() -> Draft {
    let draft = Draft::of("310p-hwts");
    draft.set("info.json", "platform_version", "0");
    let mut bytes = Vec::new();
    for HwtsLog { head, stream, task, tick, task_type, .. } in draft.take(HwtsLog::STREAM) {
        let state = if head & 7 == HwtsLog::TASK_START { TsTimeline::STARTED } else { TsTimeline::ENDED };
        let blank = TsTimeline { mode: 1, tag: TsTimeline::TAG, size: 32, ..Default::default() };
        bytes.extend(TsTimeline { runtime_type: task_type.into(), state, stream, task, tick, ..blank }.as_bytes());
    }
    for HwtsPmu { stream, task, cycles, counters, .. } in draft.take(HwtsPmu::STREAM) {
        let blank = TsCounters { mode: 1, tag: TsCounters::TAG, size: 112, ..Default::default() };
        bytes.extend(TsCounters { stream, task, cycles, counters, ..blank }.as_bytes());
    }
    // A record straddles the slices.
    let (first, second) = bytes.split_at(1001);
    let slice = draft.slice("ts_track");
    fs::write(slice.with_extension("slice_1"), second).unwrap();
    fs::write(slice, first).unwrap();
    draft
}

#[test]
fn the_310_logs_tasks_and_counters_in_records_of_varying_size() {
    let scratch = as_310().convert(0);
    assert_eq!(scratch.rows(KERNELS), original("310p-hwts", KERNELS));
    assert!(exported(&scratch, "op_summary.csv").contains("Output Formats,aicore_time(us),total_cycles,vec_time(us)"));
}

#[test]
fn the_310_finds_its_place_again_after_damage() {
    let draft = as_310();
    edit(&draft.slice("ts_track"), |bytes| bytes[640..672].fill(0xEE));
    assert_eq!(draft.convert(3).row("SELECT count(*) FROM tasks"), "33");
}

#[test]
fn separate_vector_cores_have_streams_of_their_own() {
    let draft = Draft::of("310p-hwts");
    let (vector, cube): (Vec<HwtsLog>, Vec<_>) =
        draft.take::<HwtsLog>(HwtsLog::STREAM).into_iter().partition(|it| it.task == 32);
    draft.add("hwts.data.6", "ts_track", cube.as_bytes());
    draft.add("hwts.aiv_data.6", "ts_track", vector.as_bytes());
    let (vector, cube): (Vec<HwtsPmu>, Vec<_>) =
        draft.take::<HwtsPmu>(HwtsPmu::STREAM).into_iter().partition(|it| it.task == 32);
    draft.add("aicore.data.6", "ts_track", cube.as_bytes());
    draft.add("aiVectorCore.data.6", "ts_track", vector.as_bytes());
    draft.set("sample.json", "aiv_metrics", "PipeUtilization");
    draft.set("sample.json", "aiv_profiling_events", "0x8,0xa,0x9,0xb,0xc,0xd,0x54,0x55");
    let added = "SELECT op_type, aic_cycles, aiv_cycles, round(aiv_vec_ratio, 3) FROM kernels WHERE task_id = 32";
    assert_eq!(draft.convert(0).row(added), "Add,,1322044,0.444");
}

#[test]
fn the_firmware_times_the_tasks_that_the_log_lacks() {
    let draft = Draft::of("310p-hwts");
    let logs: Vec<HwtsLog> = draft.take(HwtsLog::STREAM);
    let (is_copy, is_wait) = (|log: &HwtsLog| log.task_type == 9, |log: &HwtsLog| log.task_type == 5);
    let progress = |log: &HwtsLog| {
        let blank = TaskProgress { stream: log.stream, task: log.task, ..Default::default() };
        let state = |start| if log.function() == HwtsLog::TASK_START { start } else { TaskProgress::ENDED };
        if is_copy(log) {
            TaskProgress {
                header: ts_header(TaskProgress::COPY, log.tick),
                kind: state(TaskProgress::STARTED).into(),
                ..blank
            }
        } else {
            TaskProgress {
                header: ts_header(TaskProgress::TASK, log.tick),
                task_state: state(TaskProgress::RECEIVED),
                kind: 3,
                ..blank
            }
        }
    };
    let reported: Vec<_> = logs.iter().map(progress).collect();
    let logged: Vec<_> = logs.iter().copied().filter(|log| !is_copy(log) && !is_wait(log)).collect();
    assert!(logs.iter().any(is_copy) && logs.iter().any(is_wait));
    draft.add("hwts.data.6", "ts_track", logged.as_bytes());
    draft.add("ts_track.data.6", "ts_track", reported.as_bytes());

    let tasks = "SELECT stream_id, task_id, runtime_type, start_ns, end_ns FROM tasks ORDER BY start_ns";
    assert_eq!(draft.convert(0).rows(tasks), original("310p-hwts", tasks));
}

#[test]
fn a_large_copy_is_shared_among_its_tasks() {
    let draft = Draft::of("910a-hwts");
    let mut tracks: Vec<TaskTrack> = draft.read(TaskTrack::STREAM);
    let copy_type: u64 = RUNTIME_TYPES.value("MEMCPY_ASYNC").unwrap().into();
    let mut copies: Vec<_> = tracks.iter_mut().filter(|track| { track.runtime_type } == copy_type).collect();
    copies[1].header = copies[0].header;
    let info =
        CopyInfo { header: copies[0].header, bytes: 100, bytes_per_task: 64, direction: 1, ..Default::default() };
    fs::write(draft.slice(TaskTrack::STREAM), tracks.as_bytes()).unwrap();
    draft.add("aging.compact.memcpy_info", "api_event", info.as_bytes());

    let scratch = draft.convert(0);
    let sizes = "SELECT copy_bytes, copy_direction FROM tasks WHERE runtime_type = 'MEMCPY_ASYNC' ORDER BY start_ns";
    assert_eq!(scratch.rows(sizes), ["64,host to device", "36,host to device", ","]);
    assert!(
        timeline(&scratch).iter().any(|it| it["args"]["size(B)"] == 36 && it["args"]["operation"] == "host to device")
    );
}

#[test]
fn each_run_takes_the_block_count_that_the_device_chose_for_it() {
    let draft = Draft::of("acl-graph-replay");
    let is_start = |log: &&StarsLog| {
        log.header.function() == StarsLog::TASK_START && log.stream_and_task(IdMode::Expanded) == (86, 12)
    };
    let logs: Vec<StarsLog> = draft.read(StarsLog::STREAM);
    let counts = logs.iter().filter(is_start).zip(7..).map(|(log, block_count)| BlockCount {
        header: ts_header(BlockCount::TAG, log.tick),
        ids: IdWords::pack(86, 12, IdMode::Expanded, true),
        block_count,
        mix_ratio: 2,
        ..Default::default()
    });
    draft.add("ts_track.data.2", StarsLog::STREAM, counts.collect::<Vec<_>>().as_bytes());
    let blocks =
        "SELECT block_count, mix_block_count FROM kernels WHERE stream_id = 86 AND task_id = 12 ORDER BY start_ns";
    assert_eq!(draft.convert(0).rows(blocks), ["7,14", "8,16", "9,18"]);
}

#[test]
fn captured_operators_may_come_in_records_of_fixed_size() {
    let draft = Draft::of("acl-graph-replay");
    let variable = fs::read(draft.slice(CapturedOperator::STREAM)).unwrap();
    fs::remove_file(draft.slice(CapturedOperator::STREAM)).unwrap();
    let (mut rest, mut fixed) = (variable.as_slice(), Vec::new());
    while let Some(size) = CapturedOperator::size_of_record(rest) {
        fixed.extend(rest[..size].iter().chain(&[0; 256]).take(256));
        rest = &rest[size..];
    }
    draft.add("unaging.additional.capture_op_info", "api_event", &fixed);
    let described = "SELECT name, op_type, block_count, split_part(input_shapes, ';', 1) FROM kernels WHERE model_id = 57 ORDER BY start_ns";
    assert_eq!(draft.convert(0).rows(described), original("acl-graph-replay", described));
}

#[test]
fn older_collectors_report_ai_cpu_operators_in_a_stream_of_their_own() {
    let draft = Draft::of("910a-hwts");
    let older = |record: AicpuRecord| {
        let Some(Report::Node(&Node { ids, run, .. })) = record.report() else { panic!("the case has only operators") };
        OldNode { magic: MAGIC, tag: OldNode::TAG, ids, run, ..Default::default() }
    };
    let nodes: Vec<_> = draft.take(AicpuRecord::STREAM).into_iter().map(older).collect();
    draft.add("DATA_PREPROCESS.AICPU.7", "ts_track", nodes.as_bytes());
    let nodes = "SELECT name, start_ns, compute_ns, total_ns FROM aicpu_nodes ORDER BY start_ns";
    assert_eq!(draft.convert(0).rows(nodes), original("910a-hwts", nodes));
}

#[test]
fn each_chip_counts_l2_hits_with_its_own_events() {
    let counters = [100, 20, 7, 3, 2, 1, 0, 0];
    let l2 = "SELECT l.stream_id, l.task_id, op_type, requests, hits, victims FROM l2_cache l JOIN kernels k ON l.task_uid = k.task_uid";

    let draft = Draft::of("310p-hwts");
    draft.set("sample.json", "l2CacheTaskProfilingEvents", "0x78,0x79,0x6a,0x71");
    draft.add(
        "l2_cache.data.6",
        "ts_track",
        L2CacheRecord { stream: 74, task: 32, counters, ..Default::default() }.as_bytes(),
    );
    assert_eq!(draft.convert(0).row(l2), "74,32,Add,120,7,3");

    let draft = Draft::of("950");
    draft.set("sample.json", "l2CacheTaskProfilingEvents", "0x00,0x81,0x82,0x83,0x74,0x75");
    let record = SocPmu { wide_kind: SocPmu::L2_CACHE, task: 65522, counters, ..Default::default() };
    draft.add("socpmu.data.5", "ts_track", [SocPmu { wide_kind: 2, ..record }, record].as_bytes());
    assert_eq!(draft.convert(0).row(l2), "11,65522,MatMulV2,100,67,3");
}

#[test]
fn a_lost_log_costs_only_its_task() {
    let tasks = "SELECT task_id, name, start_ns, end_ns FROM tasks ORDER BY start_ns";
    for (name, stem, size) in [("950", StarsLog::STREAM, 32), ("910a-hwts", HwtsLog::STREAM, 64)] {
        let draft = Draft::of(name);
        edit(&draft.slice(stem), |bytes| drop(bytes.drain(size * 7..size * 8)));
        let (kept, all) = (draft.convert(3).rows(tasks), original(name, tasks));
        assert!(kept.len() + 1 == all.len() && kept.iter().all(|task| all.contains(task)), "{name}");
    }
}

#[test]
fn garbage_in_any_stream_is_survived() {
    let mut random = fastrand::Rng::with_seed(1);
    for name in ["950", "chip15-tasks", "910a-hwts", "graph-step-trace", "acl-graph-replay", "pmu-sample-based"] {
        let draft = Draft::of(name);
        for slice in files_in(&draft.root).iter().filter(|it| it.extension().is_some_and(|it| it == "slice_0")) {
            edit(slice, |bytes| {
                for word in bytes.chunks_mut(4).filter(|_| random.u8(..40) == 0) {
                    word.fill(0xFF);
                }
            });
        }
        let scratch = draft.convert(3);
        assert_eq!(scratch.row("SELECT count(*) > 0, min(duration_ns) >= 0 FROM tasks"), "true,true", "{name}");
        assert!(!timeline(&scratch).is_empty());
    }
}
