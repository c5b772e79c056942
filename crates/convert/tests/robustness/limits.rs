//! What is past a limit in `docs/limits.md` is refused by name, within the harness's caps on memory and time.

use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::path::Path;
use std::process::Command;

use crate::harness::Tables;
use crate::samples::{GENERATED, Sample};

/// More than a conversion may allocate.
const HUGE_BYTES: u64 = 200 << 20;
const T: i64 = 1_772_442_900_000_000_001;

/// Appends zeros, which take no room on disk, and hold no line end.
fn inflate(file: &Path) {
    File::options().write(true).open(file).unwrap().set_len(HUGE_BYTES).unwrap();
}

/// The sample database after some statements, which may use the table `many(n)` of `rows` rows.
fn database(rows: usize, statements: &str) -> Tables {
    let sample = Sample::of("samples/database");
    let many = format!("WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c LIMIT {rows}) SELECT n FROM c");
    sample.execute(sample.file(".db"), &format!("CREATE TEMP TABLE many AS {many}; {statements}"));
    sample.convert()
}

#[test]
fn huge_metadata_is_not_read() {
    let sample = Sample::of(GENERATED);
    let kernels = sample.convert().len("kernels.name");
    for name in ["profiler_metadata", "profiler_info", "host/info.json", "api_event.data.slice_0.done"] {
        inflate(&sample.file(name));
    }
    assert_eq!(sample.convert().says("larger than 16 MiB").len("kernels.name"), kernels);
}

#[test]
fn a_pipe_in_the_place_of_metadata_is_not_opened() {
    let sample = Sample::of(GENERATED);
    let files = ["profiler_metadata", "profiler_info", "host/end_info", "slice_0.done", "torch.op_mark", "hbm.data"];
    for file in files.map(|name| sample.file(name)) {
        fs::remove_file(&file).unwrap();
        assert!(Command::new("mkfifo").arg(file).status().unwrap().success());
    }
    assert!(sample.convert().len("kernels.name") > 0);
}

#[test]
fn an_endless_line_or_row_is_given_up_and_those_before_it_are_kept() {
    let files = [
        ("cases/host-usage/capture", "host_mem", "host_memory.time_ns"),
        ("samples/mspti-sample", "sample.out", "kernels.name"),
        ("samples/memscope", "memscope_dump", "memory_events.time_ns"),
        ("samples/torch-text", "memory_record", "memory_events.time_ns"),
    ];
    for (folder, name, column) in files {
        let sample = Sample::of(folder);
        let rows = sample.convert().len(column);
        // A log is told from other files by its first kilobytes.
        fs::write(sample.file(name), [fs::read(sample.file(name)).unwrap(), vec![b'\n'; 4096]].concat()).unwrap();
        inflate(&sample.file(name));
        let tables = sample.convert();
        assert_eq!((tables.texts("captures.status"), tables.len(column)), (vec!["partial"], rows), "{name}");
    }
}

#[test]
fn deeply_nested_json_costs_only_its_own_file_event_or_line() {
    let deep = format!(r#"{{"a":{}"#, "[".repeat(100_000));
    let files = [
        (GENERATED, "profiler_metadata"),
        ("samples/torch-text", "communication.json"),
        ("samples/torch-text", "trace_view"),
        ("cases/msmonitor-jsonl/capture", ".jsonl"),
    ];
    for (folder, name) in files {
        let sample = Sample::of(folder);
        let kernels = sample.convert().len("kernels.name");
        let damaged = sample.convert_with(&sample.file(name), name, |bytes| {
            let at = bytes.iter().position(|&byte| byte == b'{').unwrap();
            bytes.splice(at..at, deep.bytes().chain(*b"x\n"));
        });
        assert_eq!(
            (damaged.texts("captures.status"), damaged.len("kernels.name")),
            (vec!["partial"], kernels),
            "{name}"
        );
    }
}

#[test]
fn a_huge_name_is_cut() {
    let tables = database(1, "UPDATE STRING_IDS SET value = replace(hex(zeroblob(1000000)), '0', '名') WHERE id = 1");
    let name = tables.texts("kernels.name")[0];
    assert!(name.starts_with('名') && (1_000_000..=1 << 20).contains(&name.len()));
    tables.says("longer than 1 MiB");
}

#[test]
fn a_stack_of_huge_frames_stays_small() {
    let frames = "UPDATE STRING_IDS SET value = hex(zeroblob(400000)) WHERE id = 16;
        INSERT INTO PYTORCH_CALLCHAINS SELECT n % 100, 16, n FROM many";
    database(5000, frames).says("frames are cut to 1024 bytes");
}

#[test]
fn calls_nest_no_deeper_than_the_limit() {
    let nested = |kind| {
        format!(
            "INSERT INTO PYTORCH_API(startNs, endNs, globalTid, name, type) SELECT {T} + n, {T} + 2000000 - n, 7, 11, {kind} FROM many;"
        )
    };
    let calls =
        format!("INSERT INTO CANN_API SELECT {T} + 900000 + n, {T} + 900000 + n, 5000, 7, NULL, 4 FROM many LIMIT 500");
    let tables = database(20_000, &[nested(50001), nested(50003), calls].concat()).says("nested more than 2048 deep");
    for column in ["torch_ops.parent_op_id", "python_calls.parent_call_id"] {
        let parents: std::collections::HashSet<_> = tables.numbers(column).into_iter().collect();
        assert!((2048..2100).contains(&parents.len()) && tables.len(column) > 20_000, "{column}");
    }
}

#[test]
fn steps_are_not_copied_to_thousands_of_devices() {
    let many = format!(
        "INSERT INTO STEP_TIME SELECT n + 9, {T} + n, {T} + n + 1 FROM many LIMIT 1000;
        INSERT INTO TASK(startNs, endNs, deviceId) SELECT {T} + n, {T} + n + 1, n FROM many"
    );
    assert_eq!(database(10_000, &many).says("past the limit of 64").len("steps.step_id"), 64 * 1003);
}

#[test]
fn loops_of_links_and_bottomless_folders_end() {
    let sample = Sample::of(GENERATED);
    let kernels = sample.convert().len("kernels.name");
    let data = sample.file("hbm.data").parent().unwrap().to_owned();
    let links = [("..", "up"), (".", "here"), ("itself", "itself"), ("b", "a"), ("a", "b"), ("x.slice_0", "x.slice_0")];
    for folder in [sample.path(), &data, &sample.path().join("FRAMEWORK")] {
        // The first stays inside the sample.
        for (target, name) in links.iter().skip(usize::from(folder == sample.path())) {
            symlink(target, folder.join(name)).unwrap();
        }
    }
    fs::create_dir_all(sample.path().join("d/".repeat(1000))).unwrap();
    assert_eq!(sample.convert().len("kernels.name"), kernels);
}
