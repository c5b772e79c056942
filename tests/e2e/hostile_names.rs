//! One job whose every name tries to be more than text, through every command.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::{Value, json};

use crate::harness::{Ran, Scratch, available, case, edit, files_in, find};

/// For files that hold one name on a line.
const LINE: &str = "=1+cmd|' /C x'!A0\"); DROP TABLE kernels; --{metric_columns}</script><img src=x>../../up\\ \
                    $(touch pwned)\u{1b}]0;title\u{7}\u{9b}31m\u{202e};@SUM(1)";
/// As long as `record_activation`, which it replaces in the binary files of the framework.
const SHORT: &str = "-A1(\x1b[2J'\"\n</b>/.";
const T: i64 = 1_789_861_310_000_000_001;

fn name() -> String {
    format!("{LINE}\r\n+forged(line)\u{2028}")
}

fn replace(file: &Path, old: &str, new: &str) {
    edit(file, |bytes| {
        let starts = Vec::from_iter((0..bytes.len()).filter(|&at| bytes[at..].starts_with(old.as_bytes())));
        starts.into_iter().rev().for_each(|at| drop(bytes.splice(at..at + old.len(), new.bytes())));
    });
}

/// Two ranks of the training job, and each other kind of input, converted.
fn converted() -> (Scratch, Ran) {
    let (scratch, name) = (Scratch::new(), name());
    let (file_name, quoted) = (name.replace('/', "_"), json!(name).to_string());
    let folder = scratch.path("in").join(&file_name);
    let ranks = fs::read_dir(case("training-job").join("capture")).unwrap().map(|it| it.unwrap().path());
    for (index, rank) in ranks.filter(|rank| rank.to_str().unwrap().contains("node-b")).enumerate() {
        let capture = scratch.copy(rank, &format!("in/{file_name}/{file_name}{index}"));
        for file in files_in(&capture) {
            match file.file_name().unwrap().to_str().unwrap() {
                own if own.ends_with(".done") => fs::remove_file(&file).unwrap(),
                own if own.contains("hash_dic") => {
                    for start in [":aclnn", ":MatMul", ":group_name", ":MESH", ":hcom_"] {
                        replace(&file, start, &format!(":{LINE}{}", &start[1..]));
                    }
                }
                own if own.starts_with("info.json") => {
                    ["\"node-b\"", "\"python\""].into_iter().for_each(|it| replace(&file, it, &quoted))
                }
                "profiler_metadata.json" => replace(&file, "\"default_group\"", &quoted),
                own if own.starts_with("torch.") => replace(&file, "record_activation", SHORT),
                _ => {}
            }
        }
        fs::write(find(&capture, "hash_dic.slice_0").with_file_name(format!("{file_name}.slice_0")), "?").unwrap();
    }

    let record = |kind| {
        json!({"kind": kind, "name": name, "domain": name, "commName": name, "sourceKind": "Host", "id": 1,
        "deviceId": 0, "streamId": 1, "threadId": 1, "startNs": T, "endNs": T + 5})
    };
    let log: String = ["Marker", "Kernel", "API", "Communication"].map(|kind| format!("{}\n", record(kind))).concat();
    fs::write(folder.join(format!("{file_name}.log")), log + "cut").unwrap();

    let mut dump = csv::Writer::from_path(folder.join(format!("{file_name}.csv"))).unwrap();
    dump.write_record(
        "ID,Event,Event Type,Name,Timestamp(ns),Process Id,Thread Id,Device Id,Attr,Call Stack(Python)".split(','),
    )
    .unwrap();
    dump.write_record([
        "1",
        "MALLOC",
        &name,
        &name,
        &T.to_string(),
        "1",
        "1",
        "0",
        "{addr:1,size:8,owner:\"}'}",
        &name,
    ])
    .unwrap();
    dump.flush().unwrap();

    let events = json!([
        {"ph": "M", "name": "process_name", "pid": 9, "args": {"name": name}},
        {"ph": "X", "cat": "cpu_op", "name": name, "pid": 9, "tid": 9, "ts": 10, "dur": 5, "args": {"Input Dims": name}},
        {"ph": "X", "name": name, "pid": 1, "tid": 2, "ts": 20, "dur": 7, "args": {"Task Type": "AI_CPU", "Task Id": 1}},
    ]);
    fs::write(folder.join("trace_view.json"), events.to_string()).unwrap();
    let ran = scratch.convert("in").expect(3).says("Converted 5 captures");
    (scratch, ran)
}

#[track_caller]
fn assert_harmless(shown: &str) {
    let is_obeyed = |it: char| it.is_control() && it != '\n' || "\u{202e}\u{2028}".contains(it);
    assert_eq!(shown.lines().find(|line| line.contains(is_obeyed) || line.starts_with("+forged")), None);
}

/// Returns whether it holds the name at all.
#[track_caller]
fn assert_no_formula(csv: &[u8]) -> bool {
    for separator in [b',', b';'] {
        let reader = csv::ReaderBuilder::new().delimiter(separator).has_headers(false).flexible(true).from_reader(csv);
        for row in reader.into_records().map(Result::unwrap) {
            assert_eq!(
                row.iter().find(|cell| cell.starts_with(['=', '+', '-', '@']) && cell.contains(['(', '|'])),
                None
            );
        }
    }
    String::from_utf8_lossy(csv).contains("DROP TABLE")
}

fn column(scratch: &Scratch, sql: &str) -> Vec<String> {
    let rows: Vec<Value> =
        serde_json::from_str(&scratch.run(["sql", "lake", sql, "--format=json"]).expect(0).stdout).unwrap();
    rows.iter().map(|row| row["it"].as_str().unwrap().into()).collect()
}

#[test]
fn names_are_kept_exactly_and_shown_harmlessly() {
    let (scratch, converted) = converted();
    assert_harmless(&converted.stdout);
    assert_harmless(&converted.says("Not decoded: =1+cmd").stderr);
    for (it, table) in [
        ("host_name", "captures"),
        ("process_name", "captures"),
        ("name", "markers"),
        ("name", "kernels"),
        ("role", "comm_groups"),
        ("name", "torch_ops"),
    ] {
        assert!(
            column(&scratch, &format!("SELECT DISTINCT {it} AS it FROM {table} WHERE {it} <> ''")).contains(&name()),
            "{table}"
        );
    }

    let (hostile, rule) = (name(), format!("marker:{}", name()));
    let commands: [(&[&str], i32); 11] = [
        (&["analyze", "lake"], 0),
        (&["analyze", "lake", "kernel_statistics"], 0),
        (&["diff", "lake", "default:2", "default:3"], 0),
        (&["sql", "lake", "SELECT host_name, path, problem, [process_name] FROM captures"], 0),
        (&["sql", "lake", "SELECT CAST(replace(host_name, chr(10), '') AS INT) FROM captures"], 1),
        (&["sql", "lake", "SELECT * FROM params", "--set", &format!("base_run={hostile}")], 0),
        (&["analyze", "lake", "differences", "--set", &format!("base_rank={hostile}")], 1),
        (&["tables", "lake", &hostile], 1),
        (&["export", "trace", "lake", "-o", "job.pftrace"], 0),
        (&["convert", "in", "-o", "other", "--run", &hostile], 2),
        (&["convert", "in", "-o", "other", "--steps-from", &rule], 2),
    ];
    for (args, code) in commands {
        let ran = scratch.run(args).expect(code);
        // A usage error repeats only what the user has typed.
        assert_harmless(&if code == 2 { ran.stdout } else { ran.stdout + &ran.stderr });
    }
    assert!(assert_no_formula(
        scratch.run(["convert", "in", "-o", "lake", "--format=csv"]).expect(3).stdout.as_bytes()
    ));
    assert!(assert_no_formula(scratch.run(["analyze", "lake", "--format=csv"]).expect(0).stdout.as_bytes()));

    if available("script", Command::new("script").arg("-V").output().is_ok()) {
        let hosts = "\"$0\" sql lake 'SELECT host_name FROM captures'";
        let line =
            format!("{hosts} --format csv; {hosts} --format json; \"$0\" convert in -o lake --format json 2>/dev/null");
        let mut script = Command::new("script");
        script.args(["-qc", &line.replace("$0", "$NPULAKE"), "/dev/null"]).current_dir(scratch.path(""));
        let shown = Ran::of(script.envs([("NPULAKE", env!("CARGO_BIN_EXE_npulake-under-test")), ("SHELL", "/bin/sh")]));
        assert_harmless(&shown.says("\"captures\"").says("\\u{202e}").stdout);
    }
}

#[test]
fn exports_hold_names_as_text_and_stay_in_their_folder() {
    let (scratch, _) = converted();
    let before = files_in(&scratch.path(""));
    for format in ["msprof", "memscope"] {
        assert_harmless(&scratch.run(["export", format, "lake", "-o", "deep/er/out"]).expect(0).stdout);
    }
    scratch.run(["export", "parquet", "lake", "kernel_statistics", "-o", "deep/er/out"]).expect(0);
    scratch.run(["report", "lake", "-o", "deep/er/out/report.html"]).expect(0);

    let made: Vec<PathBuf> = files_in(&scratch.path("")).into_iter().filter(|file| !before.contains(file)).collect();
    let mut with_names = Vec::new();
    for file in &made {
        let path = file.strip_prefix(scratch.path("deep/er/out")).unwrap().to_str().unwrap();
        assert!(path.chars().all(|it| it.is_ascii_alphanumeric() || "_-./".contains(it)), "{path}");
        let bytes = fs::read(file).unwrap();
        let has_name = match path.rsplit_once('.').unwrap().1 {
            "csv" => assert_no_formula(&bytes),
            "json" => serde_json::from_slice::<Value>(&bytes).unwrap().to_string().contains("DROP TABLE"),
            "html" => {
                String::from_utf8(bytes).is_ok_and(|page| page.contains("DROP TABLE") && !page.contains("<img src=x"))
            }
            _ => false,
        };
        with_names.extend(has_name.then(|| path.rsplit('/').next().unwrap()));
    }
    for file in ["op_summary.csv", "task_time.csv", "msprof.json", "communication.json", "report.html"] {
        assert!(with_names.contains(&file), "{file} is not among {with_names:?}");
    }

    let databases = made.iter().filter(|file| file.ends_with("leaks_dump_0.db"));
    let read_back = Scratch::new();
    databases.enumerate().for_each(|(index, file)| drop(fs::copy(file, read_back.path(&format!("{index}.db")))));
    read_back.convert(".").expect(0);
    let names = "SELECT DISTINCT name || coalesce(owner, '') AS it FROM memory_events WHERE name LIKE '=%'";
    assert!(column(&read_back, names).contains(&format!("{}\"}}'", name())));
}

#[test]
fn a_suggested_command_can_be_pasted_into_a_shell() {
    let scratch = Scratch::new();
    for lake in ["it's \"a\" $(touch pwned) `lake`; *", "-lake"] {
        let input = case("host-usage").join("capture");
        let ran = scratch.run(["convert", input.to_str().unwrap(), &format!("--output={lake}")]).expect(0);
        let paste = |text: &str, before: &str| {
            let command = text.lines().find_map(|line| line.split_once(before)).unwrap().1;
            let mut shell = Command::new("sh");
            shell.args(["-c", &format!("\"$0\" {command}"), env!("CARGO_BIN_EXE_npulake-under-test")]);
            Ran::of(shell.current_dir(scratch.path(""))).expect(0)
        };
        paste(&paste(&ran.stdout, "Next: npulake").stdout, "analyses: npulake").says("stragglers");
    }
    assert!(!scratch.path("pwned").exists());
    let ddl = scratch.run(["export", "ddl", "it's \"a\" $(touch pwned) `lake`; *", "--engine=duckdb"]).expect(0);
    ddl.says("it''s \"a\" $(touch pwned) `lake`; [*]/captures/");
}
