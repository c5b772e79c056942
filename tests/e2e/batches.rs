//! Shards, rival converters, kills, full disks, compaction and removal.

use std::fs;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use npulake::Lake;
use npulake_synth::Job;
use serde_json::{Value, json};

use crate::harness::{Ran, Scratch, case, files_in};

const KERNELS_PER_STEP: u64 = 15;
const BY_RANK: &str = "SELECT rank_id, count(name) FROM kernels GROUP BY 1 ORDER BY 1";

fn write(scratch: &Scratch, folder: &str, ranks: u32, steps: u32) {
    Job { ranks, steps, level: 0, ..Job::default() }.write(&scratch.path(folder)).unwrap();
}

/// Checks that every recorded file is whole, and returns each rank's kernels.
fn committed(lake: &Path) -> Vec<u64> {
    let Ok(lake) = Lake::open(lake) else { return Vec::new() };
    let commits = lake.commits().unwrap();
    for commit in &commits {
        commit.tables.keys().for_each(|table| drop(lake.object_path(commit, table).unwrap()));
    }
    commits.iter().map(|commit| commit.tables["kernels"].rows).collect()
}

/// Other engines list directories, so they must find the recorded files and no others.
#[track_caller]
fn assert_tidy(lake: &Path) {
    let commits = Lake::open(lake).unwrap().commits().unwrap();
    let mut recorded: Vec<_> =
        commits.iter().flat_map(|it| it.tables.keys().map(|table| lake.join(it.path(table)))).collect();
    recorded.sort();
    recorded.dedup();
    let mut found = files_in(lake);
    found.retain(|file| !file.starts_with(lake.join("_npulake")));
    assert_eq!(found, recorded);
    assert_eq!(fs::read_dir(lake.join("_npulake/staging")).unwrap().count(), 0);
}

#[test]
fn two_hundred_kills_lose_and_duplicate_nothing() {
    const RANKS: u32 = 3;
    let (scratch, mut random) = (Scratch::new(), fastrand::Rng::with_seed(1));
    write(&scratch, "short", RANKS, 1);
    write(&scratch, "long", RANKS, 2);
    let started = Instant::now();
    scratch.run(["convert", "long", "-o", "timing"]).expect(0);
    let (whole_run, lake) = (started.elapsed(), scratch.path("lake"));

    let mut before = 0;
    for round in 0..200 {
        if round % 20 == 0 {
            drop(fs::remove_dir_all(&lake));
            before = 0;
        }
        let input = if random.bool() { "short" } else { "long" };
        let mut child =
            scratch.command(["convert", input, "-o", "lake", "--force"]).stdout(Stdio::null()).spawn().unwrap();
        std::thread::sleep(whole_run.mul_f64(1.2 * random.f64()));
        child.kill().unwrap();
        child.wait().unwrap();

        let ranks = committed(&lake);
        assert!(ranks.len() >= before, "round {round} lost a capture");
        assert!(ranks.iter().all(|kernels| [KERNELS_PER_STEP, 2 * KERNELS_PER_STEP].contains(kernels)), "{ranks:?}");
        before = ranks.len();
        if round % 10 == 9 {
            scratch.convert("long").expect(0);
            assert_eq!(scratch.rows(BY_RANK), ["0,30", "1,30", "2,30"]);
            assert_tidy(&lake);
            before = RANKS as usize;
        }
    }
}

#[test]
fn shards_and_rivals_at_once_give_each_capture_once() {
    let scratch = Scratch::new();
    write(&scratch, "in", 6, 1);
    let options = ["--shard=0/2", "--shard=1/2", "--force", "--force", "--memory-limit=1MB"];
    let children = options
        .map(|option| scratch.command(["convert", "in", "-o", "lake", option]).stdout(Stdio::null()).spawn().unwrap());
    assert!(children.map(|mut child| child.wait().unwrap()).iter().all(|status| status.success()));
    assert_eq!(committed(&scratch.path("lake")), [KERNELS_PER_STEP; 6]);
    assert_tidy(&scratch.path("lake"));

    scratch.run(["convert", "in", "-o", "half", "--shard=1/2"]).expect(0).says("Converted 3 captures");
    scratch.run(["convert", "in", "-o", "half", "--shard=2/2"]).expect(2);
}

/// Rivals in S3 have no lock, and write the same names: they must write the same bytes.
#[test]
fn a_conversion_gives_the_same_bytes_on_any_number_of_threads() {
    let scratch = Scratch::new();
    let lakes = ["1", "4"].map(|jobs| {
        for name in ["training-job", "mc2", "graph-step-trace", "host-usage", "chip15-tasks"] {
            scratch.run(["convert", case(name).join("capture").to_str().unwrap(), "-o", jobs, "--jobs", jobs]);
        }
        files_in(&scratch.path(jobs)).into_iter().filter(|file| file.extension().is_some()).collect::<Vec<_>>()
    });
    assert!(lakes[0].len() > 100 && lakes[0].len() == lakes[1].len());
    for (one, four) in lakes[0].iter().zip(&lakes[1]) {
        assert!(fs::read(one).unwrap() == fs::read(four).unwrap(), "{}", one.display());
    }
}

#[test]
fn a_recording_that_ends_after_it_was_found_gets_its_end() {
    let scratch = Scratch::new();
    write(&scratch, "in", 1, 1);
    let mut ends = files_in(&scratch.path("in"));
    ends.retain(|file| file.to_string_lossy().contains("end_info"));
    let aside = |file: &Path| file.with_file_name("aside");
    ends.iter().for_each(|file| fs::rename(file, aside(file)).unwrap());
    let found = npulake::discover(&[scratch.path("in")]).unwrap();
    ends.iter().for_each(|file| fs::rename(aside(file), file).unwrap());

    npulake::Batch::default().run(&found.captures, &Lake::create(scratch.path("lake")).unwrap(), |_| {}).unwrap();
    assert_eq!(scratch.row("SELECT status, count(end_ns) FROM captures GROUP BY 1"), "complete,1");
}

#[test]
fn a_write_that_fails_keeps_the_earlier_version() {
    let scratch = Scratch::new();
    write(&scratch, "short", 1, 1);
    write(&scratch, "long", 1, 400);
    scratch.convert("short").expect(0);

    // To a writer, a limit on the size of files is a full disk.
    let script = "trap '' XFSZ; ulimit -f 16; exec \"$0\" convert long -o lake";
    let full = Command::new("sh")
        .args(["-c", script, env!("CARGO_BIN_EXE_npulake-under-test")])
        .current_dir(scratch.path(""))
        .output()
        .unwrap();
    assert_eq!(full.status.code(), Some(3));
    assert!(String::from_utf8(full.stderr).unwrap().contains("cannot write its files"));
    assert_eq!(scratch.rows(BY_RANK), ["0,15"]);
    assert_tidy(&scratch.path("lake"));

    scratch.convert("long").expect(0);
    assert_eq!(scratch.rows(BY_RANK), ["0,6000"]);
}

/// A query that never ends, over a temporary lake in `tmp`.
fn endless_query(scratch: &Scratch) -> Child {
    write(scratch, "in", 1, 1);
    fs::create_dir(scratch.path("tmp")).unwrap();
    let endless = "SELECT max(value) FROM generate_series(1, 1000000000000000)";
    let mut child = scratch.command(["sql", "in", endless]).env("TMPDIR", scratch.path("tmp")).spawn().unwrap();
    // The directory for spilling is the last that it makes.
    while !walkdir::WalkDir::new(scratch.path("tmp"))
        .into_iter()
        .flatten()
        .any(|it| it.file_name().to_str().unwrap().starts_with("datafusion"))
    {
        assert!(child.try_wait().unwrap().is_none());
        std::thread::sleep(Duration::from_millis(20));
    }
    child
}

#[test]
fn ctrl_c_ends_a_query_and_leaves_no_temporary_lake() {
    let scratch = Scratch::new();
    let mut child = endless_query(&scratch);
    let sent = Command::new("sh").args(["-c", "kill -INT $0", &child.id().to_string()]).status();
    assert!(sent.unwrap().success());
    assert_eq!(child.wait().unwrap().code(), Some(130));
    assert_eq!(fs::read_dir(scratch.path("tmp")).unwrap().count(), 0);
}

#[test]
fn a_conversion_clears_the_temporary_files_of_the_dead_only() {
    let scratch = Scratch::new();
    let mut child = endless_query(&scratch);
    let left_by_convert = || {
        Ran::of(scratch.command(["convert", "in", "-o", "lake"]).env("TMPDIR", scratch.path("tmp"))).expect(0);
        fs::read_dir(scratch.path("tmp")).unwrap().count()
    };
    let while_alive = left_by_convert();
    child.kill().unwrap();
    child.wait().unwrap();
    assert_eq!((while_alive, left_by_convert()), (1, 0));
}

#[test]
fn the_summary_for_pipelines_names_the_gap_in_the_ranks() {
    let scratch = Scratch::new();
    let ranks = Job { ranks: 5, steps: 1, ..Job::default() }.write(&scratch.path("in")).unwrap();
    ranks[1..3].iter().for_each(|rank| fs::remove_dir_all(&rank.path).unwrap());
    scratch.convert("in").expect(0).says("Missing ranks: 1 to 2");

    let summary = scratch.run(["convert", "in", "-o", "lake", "--format=json"]).expect(0).stdout;
    let summary: Value = serde_json::from_str(&summary).unwrap();
    assert_eq!((&summary["unchanged"], &summary["missing_ranks"]), (&json!(3), &json!([[1, 2]])));
    assert_eq!(summary["captures"][2]["rank_id"], 4);
    assert_eq!(scratch.row("SELECT kind FROM findings"), "missing_ranks");
}

#[test]
fn a_compacted_lake_has_few_files_and_answers_every_command() {
    let scratch = Scratch::new();
    write(&scratch, "in", 3, 2);
    for run in ["a", "b"] {
        scratch.run(["convert", "in", "-o", "wide", "--run", run]).expect(0);
    }
    scratch.run(["compact", "wide", "-o", "lake"]).expect(0);
    assert_eq!(files_in(&scratch.path("lake/kernels")).len(), 2);
    assert_tidy(&scratch.path("lake"));

    let commands: [&[&str]; 4] = [
        &["sql", "LAKE", "SELECT * FROM kernels WHERE rank_id = 1 ORDER BY run_name, task_uid"],
        &["analyze", "LAKE", "step_breakdown", "--run=b"],
        &["diff", "LAKE", "a:0", "b:2"],
        &["tables", "LAKE"],
    ];
    for command in commands {
        let on = |lake| {
            scratch
                .run(command.iter().map(|&word| if word == "LAKE" { lake } else { word }).chain(["--format=csv"]))
                .expect(0)
                .stdout
        };
        assert_eq!(on("lake"), on("wide"));
    }
    let exported = ["lake", "wide"].map(|lake| {
        scratch.run(["export", "msprof", lake, "-o", &format!("{lake}.out"), "--run=a", "--rank=1"]).expect(0);
        fs::read(crate::harness::find(&scratch.path(&format!("{lake}.out")), "op_summary.csv")).unwrap()
    });
    assert!(exported[0] == exported[1]);

    scratch.run(["convert", "in", "-o", "lake", "--run=a"]).expect(0).says("3 unchanged");
    scratch.run(["convert", "in", "-o", "lake", "--run=a", "--force"]).expect(3).says("compacted files");
    scratch.run(["compact", "wide", "-o", "lake"]).expect(1).says("already holds captures");
    scratch.run(["compact", "lake", "-o", "again", "--run=b"]).expect(0).says("Compacted 3 captures");
    scratch.run(["remove", "lake", "a"]).expect(0).says("3 captures");
    scratch.run(["remove", "lake", "a"]).expect(1).says("no run named");
    assert_eq!(scratch.rows("SELECT run_name, count(name) FROM kernels GROUP BY 1"), ["b,90"]);
    assert_tidy(&scratch.path("lake"));
}

#[test]
fn a_sort_beyond_the_memory_limit_spills() {
    let scratch = Scratch::new();
    Lake::create(scratch.path("lake")).unwrap();
    let sorted =
        "SELECT repeat('x', 200) || value AS text FROM generate_series(1, 500000) ORDER BY value * 7919 % 500009";
    let plan = scratch
        .run(["sql", "lake", &format!("EXPLAIN ANALYZE {sorted}"), "--memory-limit=100MB", "--format=csv"])
        .expect(0)
        .stdout;
    assert!(plan.split("spill_count=").skip(1).any(|count| !count.starts_with('0')), "{plan}");
}
