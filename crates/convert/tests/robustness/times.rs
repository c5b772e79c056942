//! A corrupt time or length costs its own record, and leaves every figure of the rest as it was.

use std::fs;
use std::path::Path;

use itertools::Itertools;
use npulake_format::FromBytes;
use npulake_format::host::TaskTrack;
use npulake_synth::Job;
use regex::bytes::Regex;
use rusqlite::Connection;

use crate::harness::Tables;
use crate::samples::{GENERATED, Sample};

/// No duration is this long, and no instant this early.
const YEAR_2001_NS: i64 = 1_000_000_000_000_000_000;
/// One record makes up to this many rows of a table: a task opens and closes intervals of each kind.
const MAX_ROWS_LOST: usize = 5;

/// The tables hold no instant outside those of the `whole` capture, no longer duration, and no higher
/// peak of memory. They have lost few rows, and none without a reason in `diagnostics`.
#[track_caller]
fn assert_undistorted(damaged: &Tables, whole: &Tables, what: &str) {
    let is_time = |column: &&str| column.ends_with("_ns") && !column.starts_with("captures.");
    let instants = whole.columns().filter(is_time).flat_map(|column| whole.numbers(column));
    let (first, last) = instants.filter(|&ns| ns > YEAR_2001_NS).minmax().into_option().unwrap();
    for column in damaged.columns().filter(is_time) {
        let longest = whole.numbers(column).into_iter().map(i64::abs).max().unwrap_or(0).max(last - first);
        let is_sound = |ns: &i64| (first..=last).contains(ns) || longest < YEAR_2001_NS && ns.abs() <= longest;
        assert_eq!(damaged.numbers(column).into_iter().find(|ns| !is_sound(ns)), None, "{what}: {column}");
    }
    for column in whole.columns().filter(|column| !column.starts_with("diagnostics.") && !column.contains("_metrics."))
    {
        assert!(damaged.len(column) + MAX_ROWS_LOST >= whole.len(column), "{what}: {column} has lost rows");
    }
    let peak = "memory_totals.peak_live_bytes";
    assert!(damaged.sum(peak) <= whole.sum(peak), "{what}: {peak}");
    let modules = |tables: &Tables| tables.texts("kernels.module").len();
    assert!(modules(damaged) + MAX_ROWS_LOST >= modules(whole), "{what}: kernels have lost their modules");
    let is_noticed = damaged.texts("diagnostics.reason") != whole.texts("diagnostics.reason");
    assert!(is_noticed || whole.columns().all(|it| damaged.len(it) == whole.len(it)), "{what} goes unnoticed");
}

/// The first, one in the middle and the last.
fn some_of<T: Clone + PartialEq>(all: &[T]) -> Vec<T> {
    [0, all.len() / 2, all.len() - 1].map(|index| all[index].clone()).into_iter().dedup().collect()
}

/// Corrupts the 64-bit time at each of some offsets in the records of a binary file.
fn check_binary(sample: &Sample, name: &str, starts: impl Fn(&[u8]) -> Vec<usize>, offsets: &[usize]) {
    let (whole, file) = (sample.convert(), sample.file(name));
    // Counters tick at 50 to 1000 MHz, so these are minutes to hours, then years.
    let changes: [fn(u64) -> u64; 6] = [
        |_| 1,
        |it| it.wrapping_sub(1 << 36),
        |it| it + (1 << 36),
        |it| it + (1 << 55),
        |_| u64::MAX >> 1,
        |it| it | 1 << 63,
    ];
    for (start, offset) in some_of(&starts(&fs::read(&file).unwrap())).into_iter().cartesian_product(offsets) {
        for (index, change) in changes.iter().enumerate() {
            let what = format!("{name} after change {index} at {start} + {offset}");
            let damaged = sample.convert_with(&file, &what, |bytes| change_u64(&mut bytes[start + offset..], *change));
            assert_undistorted(&damaged, &whole, &what);
        }
    }
}

fn change_u64(bytes: &mut [u8], change: fn(u64) -> u64) {
    let number = bytes.first_chunk_mut().unwrap();
    *number = change(u64::from_le_bytes(*number)).to_le_bytes();
}

fn every(size: usize) -> impl Fn(&[u8]) -> Vec<usize> {
    move |bytes| (0..bytes.len()).step_by(size).collect()
}

/// Where the records of a file of types, lengths and values start.
fn frames(bytes: &[u8]) -> Vec<usize> {
    let next = |&at: &usize| Some(at + 6 + u32::from_le_bytes(*bytes[at + 2..].first_chunk()?) as usize);
    std::iter::successors(Some(0), |at| next(at).filter(|&next| next < bytes.len())).collect()
}

/// Corrupts some of the times in a text, each of which `pattern` finds as its first group.
fn check_text(folder: &str, name: &str, pattern: &str, changes: &[fn(&str) -> String]) {
    let sample = Sample::of(folder);
    let (whole, file) = (sample.convert(), sample.file(name));
    let text = fs::read(&file).unwrap();
    let times = Regex::new(pattern).unwrap().captures_iter(&text).map(|it| it.get(1).unwrap().range()).collect_vec();
    for (place, change) in some_of(&times).into_iter().cartesian_product(changes) {
        let time = change(str::from_utf8(&text[place.clone()]).unwrap());
        let what = format!("{name} with {time} at {place:?}");
        assert_undistorted(
            &sample.convert_with(&file, &what, |it| drop(it.splice(place, time.bytes()))),
            &whole,
            &what,
        );
    }
}

/// For the ten digits that count a Unix time's seconds: 1970, and a day or decades off.
const SECONDS: [fn(&str) -> String; 5] = [
    |_| "0000000001".into(),
    |it| (it.parse::<i64>().unwrap() - 86_400).to_string(),
    |it| (it.parse::<i64>().unwrap() + 86_400).to_string(),
    |it| it.replacen('1', "3", 1),
    |it| it.replacen('1', "9", 1),
];

fn check_database(folder: &str, columns: &[(&str, &str)]) {
    let sample = Sample::of(folder);
    let (whole, file) = (sample.convert(), sample.file(".db"));
    let changes = ["1", "{} - 86400000000000", "{} + 86400000000000", "{} * 2", "9223372036854775807"];
    for ((table, column), change) in columns.iter().cartesian_product(changes) {
        let what = format!(
            r#"UPDATE {table} SET "{column}" = {} WHERE rowid = 2"#,
            change.replace("{}", &format!("\"{column}\""))
        );
        assert_undistorted(&sample.convert_with(&file, &what, |bytes| *bytes = executed(&file, &what)), &whole, &what);
    }
}

/// A database's bytes after a statement.
fn executed(file: &Path, statement: &str) -> Vec<u8> {
    Connection::open(file).unwrap().execute_batch(&format!("PRAGMA synchronous = OFF; {statement}")).unwrap();
    fs::read(file).unwrap()
}

#[test]
fn in_raw_calls_and_tasks() {
    let sample = Sample::of(GENERATED);
    check_binary(&sample, "api_event", every(40), &[16, 24]);
    check_binary(&sample, "stars_soc", every(64), &[8]);
    check_binary(&sample, "task_track", every(64), &[16]);
}

#[test]
fn in_raw_markers_step_marks_and_allocations() {
    check_binary(&Sample::of("cases/mstx/capture"), "msproftx", every(256), &[64]);
    check_binary(&Sample::of("cases/mstx/capture"), "ts_track", every(40), &[8]);
    check_binary(&Sample::of("cases/chip5-memory/capture"), "task_memory_info", every(256), &[16]);
}

#[test]
fn a_flip_with_a_corrupt_time_costs_no_kernel_its_name() {
    let sample = Sample::empty();
    Job { ranks: 1, first_task_id: 65_520, ..Job::default() }.write(sample.path()).unwrap();
    let whole = sample.convert();
    let is_flip = |track: &[u8]| TaskTrack::ref_from_bytes(track).unwrap().runtime_type == TaskTrack::FLIP;
    let on_host = 64 * fs::read(sample.file("task_track")).unwrap().chunks(64).position(is_flip).unwrap();
    for (name, at) in [("task_track", on_host + 16), ("ts_track", 8)] {
        for change in [|_| 1, |it| it + (1 << 55)] as [fn(u64) -> u64; 2] {
            let damaged = sample.convert_with(&sample.file(name), name, |bytes| change_u64(&mut bytes[at..], change));
            assert_eq!(damaged.texts("kernels.name"), whole.texts("kernels.name"), "{name}");
        }
    }
}

#[test]
fn in_the_frameworks_records() {
    let sample = Sample::of(GENERATED);
    check_binary(&sample, "torch.op_range", frames, &[6, 14]);
    check_binary(&sample, "torch.op_mark", frames, &[6]);
    check_binary(&sample, "torch.memory_usage", frames, &[14]);
    check_binary(&sample, "torch.python_tracer_func", every(33), &[0]);
}

#[test]
fn in_the_length_of_a_frameworks_record() {
    let sample = Sample::of(GENERATED);
    let whole = sample.convert();
    for file in ["op_range", "op_mark", "memory_usage"].map(|name| sample.file(name)) {
        let starts = frames(&fs::read(&file).unwrap());
        // The last reaches exactly to a later record's start.
        let swallowing = (starts[40] - starts[20] - 6) as u32;
        for length in [0, 7, 4000, 1 << 21, u32::MAX, swallowing] {
            let what = format!("{} with the length {length}", file.display());
            let change = |bytes: &mut Vec<u8>| bytes[starts[20] + 2..][..4].copy_from_slice(&length.to_le_bytes());
            assert_undistorted(&sample.convert_with(&file, &what, change), &whole, &what);
        }
    }
}

#[test]
fn in_databases() {
    let spans = ["TASK", "CANN_API", "COMMUNICATION_OP", "MSTX_EVENTS", "PYTORCH_API", "STEP_TIME", "GC_RECORD"];
    let spans = spans.into_iter().cartesian_product(["startNs", "endNs"]).collect_vec();
    let instants = [
        ("OP_MEMORY", "allocationTime"),
        ("OP_MEMORY", "releaseTime"),
        ("MEMORY_RECORD", "timestamp"),
        ("NPU_OP_MEM", "timestampNs"),
        ("AICORE_FREQ", "timestampNs"),
        ("NPU_MEM", "timestampNs"),
    ];
    check_database("samples/database", &[&spans[..], &instants].concat());
    check_database("samples/monitor-database", &spans[..8]);
    check_database("samples/memscope-database", &[("memscope_dump", "Timestamp(ns)")]);
}

#[test]
fn in_text_exports() {
    let check =
        |name, pattern, changes: &[fn(&str) -> String]| check_text("samples/torch-text", name, pattern, changes);
    for name in
        ["kernel_details", "operator_memory", "memory_record", "npu_module_mem", "npu_mem.", "communication.json"]
    {
        check(name, r"\b(17\d{8})\d{6}\b", &SECONDS);
    }
    check("trace_view", r#""X".*"ts": "(\d{10})"#, &SECONDS);
    let durations: [fn(&str) -> String; 3] = [|_| "-5".into(), |_| "86400000000".into(), |_| "1e30".into()];
    check("trace_view", r#""dur": ([\d.]+)"#, &durations);
    check("kernel_details", r"\d{16}\.\d+,([\d.]+)", &durations);
}

#[test]
fn in_logs_and_dumps() {
    let nanoseconds = r"\b(17\d{8})\d{9}\b";
    check_text("cases/msmonitor-jsonl/capture", "500000_3.jsonl", nanoseconds, &SECONDS);
    check_text("samples/mspti-sample", "sample.out", nanoseconds, &SECONDS);
    check_text("samples/dynolog", "dynolog", nanoseconds, &SECONDS);
    check_text("samples/memscope", "memscope_dump", nanoseconds, &SECONDS);
    check_text("samples/memscope", "python_trace", nanoseconds, &SECONDS);
    let dates: [fn(&str) -> String; 4] =
        [|_| "1970-01-01".into(), |_| "2026-03-03".into(), |_| "9999-03-02".into(), |_| "2026-13-45".into()];
    check_text("cases/ge-memory-log/capture", "plog-", r":(2026-03-02).*\[MEM\]Alloc", &dates);
}

#[test]
fn an_allocator_is_replayed_whole_though_a_line_has_a_corrupt_time() {
    let logs =
        [("cases/ge-memory-log/capture", "plog-", "09:15:", "09:25:"), ("samples/memscope", "_dump", ",1772", ",1773")];
    for (folder, name, right, wrong) in logs {
        let sample = Sample::of(folder);
        let (whole, text) = (sample.convert(), fs::read_to_string(sample.file(name)).unwrap());
        for (at, _) in text.match_indices(right).skip(1).step_by(3).take(10) {
            let change = |bytes: &mut Vec<u8>| bytes[at..][..wrong.len()].copy_from_slice(wrong.as_bytes());
            let damaged = sample.convert_with(&sample.file(name), name, change);
            let column = "memory_events.allocated_bytes";
            assert_eq!(damaged.numbers(column), whole.numbers(column), "{name} at {at}");
            assert_eq!(damaged.numbers("memory_events.time_ns").last(), whole.numbers("memory_events.time_ns").last());
        }
    }
}

#[test]
fn a_python_call_with_a_corrupt_time_keeps_the_others_in_their_places() {
    let sample = Sample::of(GENERATED);
    let (whole, file) = (sample.convert(), sample.file("python_tracer_func"));
    let changes: [fn(u64) -> u64; 3] = [|_| 1, |it| it - (1 << 36), |it| it + (1 << 36)];
    for (record, change) in (20..28).cartesian_product(changes) {
        let damaged = sample.convert_with(&file, "a call", |bytes| change_u64(&mut bytes[33 * record..], change));
        assert_eq!(damaged.texts("kernels.module").len(), whole.texts("kernels.module").len(), "{record}");
        assert_eq!(damaged.numbers("python_calls.parent_call_id"), whole.numbers("python_calls.parent_call_id"));
    }
}

#[test]
fn a_kernel_that_spans_later_ones_of_its_stream_is_corrupt_even_inside_the_recording() {
    let sample = Sample::of("samples/database");
    let whole = sample.convert();
    let stretch = "UPDATE SESSION_TIME_INFO SET endTimeNs = endTimeNs + 60000000000;
        UPDATE TASK SET endNs = endNs + 30000000000 WHERE rowid = 2";
    sample.execute(sample.file(".db"), stretch);
    assert_undistorted(&sample.convert(), &whole, stretch);
}

#[test]
fn a_collective_that_hangs_until_its_timeout_and_a_pause_of_days_are_believed() {
    let sample = Sample::of("samples/monitor-database");
    sample.execute(sample.file(".db"), "UPDATE COMMUNICATION_OP SET endNs = endNs + 1836000000000 WHERE rowid = 8");
    assert_eq!(sample.convert().texts("captures.status"), ["complete"]);
    // A launch and its kernel bear each other out.
    let later = "SET startNs = startNs + 864000000000000, endNs = endNs + 864000000000000 WHERE rowid = 8";
    sample.execute(sample.file(".db"), &format!("UPDATE TASK {later}; UPDATE CANN_API {later}"));
    assert_eq!(sample.convert().texts("captures.status"), ["complete"]);
}
