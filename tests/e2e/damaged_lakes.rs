//! A lake with a missing or damaged file gives an error that names it, and the repair that it names works.

use std::fs;
use std::path::{Path, PathBuf};

use npulake::{Lake, Session};
use npulake_synth::Job;

use crate::harness::{Scratch, edit, files_in};
use crate::s3::Server;

const SUMS: &str = "SELECT count(*), sum(duration_ns), max(name) FROM kernels";
/// Few steps make files that are read whole, and many make files that are read in parts.
const STEPS: [u32; 2] = [1, 150];

/// What happens to a file, given its neighbour, and whether its size gives that away.
type Damage = (&'static str, fn(&Path, &Path), bool);

const DAMAGE: [Damage; 7] = [
    ("missing", |file, _| fs::remove_file(file).unwrap(), true),
    ("emptied", |file, _| edit(file, Vec::clear), true),
    ("cut", |file, _| edit(file, |bytes| bytes.truncate(bytes.len() / 2)), true),
    ("flipped in a page", |file, _| edit(file, |bytes| bytes[100] ^= 1), false),
    ("flipped in the footer", |file, _| edit(file, |bytes| *bytes.iter_mut().nth_back(400).unwrap() ^= 1), false),
    ("zeroed", |file, _| edit(file, |bytes| bytes.fill(0)), false),
    ("swapped", |file, other| drop(fs::copy(other, file)), false),
];

fn converted(steps: u32) -> Scratch {
    let scratch = Scratch::new();
    Job { ranks: 2, steps, ..Job::default() }.write(&scratch.path("in")).unwrap();
    scratch.convert("in").expect(0);
    scratch
}

fn pair_in(scratch: &Scratch, directory: &str) -> [PathBuf; 2] {
    files_in(&scratch.path(directory)).try_into().unwrap()
}

fn name_of(file: &Path) -> &str {
    file.file_name().unwrap().to_str().unwrap()
}

#[test]
fn a_damaged_table_file_is_named_and_converting_again_repairs_it() {
    for scratch in STEPS.map(converted) {
        let sums = scratch.row(SUMS);
        for (damage, apply, changes_size) in DAMAGE {
            let [file, other] = pair_in(&scratch, "lake/kernels");
            apply(&file, &other);
            let ran =
                scratch.run(["sql", "lake", SUMS]).expect(1).says(name_of(&file)).says("onvert that capture again");
            assert!(ran.stderr.starts_with("error: /"), "{}", ran.stderr);
            let force = ran.stderr.contains("--force").then_some("--force");
            assert!(!changes_size || force.is_none(), "{damage}");
            scratch.run(["convert", "in", "-o", "lake"].into_iter().chain(force)).expect(0);
            assert_eq!(scratch.row(SUMS), sums, "{damage}");
        }
    }
}

#[test]
fn every_command_that_reads_a_damaged_file_fails() {
    let scratch = converted(1);
    let [file, _] = pair_in(&scratch, "lake/captures");
    edit(&file, |bytes| bytes[10] ^= 1);
    fs::remove_file(&pair_in(&scratch, "lake/step_times")[0]).unwrap();
    for command in [
        "analyze lake",
        "report lake -o report.html",
        "diff lake default:0 default:1",
        "export msprof lake -o out",
        "export trace lake -o job.pftrace",
        "export parquet lake findings -o out",
        "export ddl lake --engine duckdb",
        "compact lake -o other",
    ] {
        scratch.run(command.split(' ')).expect(1).says(name_of(&file)).says("damaged");
    }
    scratch.run(["sql", "lake", "SELECT count(*) FROM step_times"]).expect(1).says("damaged");
}

#[tokio::test]
async fn no_flipped_bit_of_a_compacted_file_changes_a_row() {
    let scratch = converted(STEPS[1]);
    scratch.run(["compact", "lake", "-o", "compact"]).expect(0);
    let (lake, file) =
        (Lake::open(scratch.path("compact")).unwrap(), files_in(&scratch.path("compact/api_calls")).remove(0));
    let rows = async || {
        let result = Session::open(&lake)?.sql("SELECT * FROM api_calls WHERE rank_id = 1").await?;
        npulake::query::Result::Ok(result.collect().await?)
    };
    let (expected, whole) = (rows().await.unwrap(), fs::read(&file).unwrap());
    let mut random = fastrand::Rng::with_seed(1);
    // Half of them fall into the footer.
    for from in [0, whole.len() - 3000].repeat(60) {
        let (mut bytes, at) = (whole.clone(), random.usize(from..whole.len()));
        bytes[at] ^= 1 << random.u8(..8);
        fs::write(&file, bytes).unwrap();
        match rows().await {
            Ok(rows) => assert!(rows == expected, "byte {at}"),
            Err(error) => assert!(error.to_string().ends_with("compact the original again"), "byte {at}: {error}"),
        }
    }
}

#[test]
fn a_damaged_commit_record_is_named_and_converting_again_repairs_it() {
    let scratch = converted(1);
    let (sums, [record, other]) = (scratch.row(SUMS), pair_in(&scratch, "lake/_npulake/commits"));
    let renamed: Damage = (
        "a table renamed",
        |file, _| fs::write(file, fs::read_to_string(file).unwrap().replace("\"kernels\"", "\"kernelr\"")).unwrap(),
        false,
    );
    for (damage, apply, _) in [DAMAGE[0], DAMAGE[1], DAMAGE[2], DAMAGE[6], renamed] {
        apply(&record, &other);
        for command in [&["sql", "lake", SUMS][..], &["tables", "lake"]] {
            scratch.run(command).expect(1).says(name_of(&record)).says("convert that capture again");
        }
        scratch.convert("in").expect(0).says("Converted 1 capture");
        assert_eq!(scratch.row(SUMS), sums, "{damage}");
    }

    // Another capture's conversion does not hide the loss, and removing the run ends it.
    fs::remove_dir_all(scratch.path("lake/_npulake/commits")).unwrap();
    scratch.run(["convert", "in", "-o", "lake", "--shard=0/999"]).expect(0);
    scratch.run(["tables", "lake"]).expect(1).says("is missing");
    scratch.run(["remove", "lake", "default"]);
    assert_eq!(scratch.row("SELECT count(*) FROM kernels"), "0");
}

#[test]
fn a_lost_version_is_named_and_converting_again_restores_it() {
    let scratch = converted(1);
    let version = scratch.path("lake/_npulake/version");
    for (_, apply, _) in [DAMAGE[0], DAMAGE[1], DAMAGE[5]] {
        apply(&version, &version);
        scratch.run(["sql", "lake", SUMS]).expect(1).says("_npulake/version").says("npulake convert");
        scratch.convert("in").expect(0).says("2 unchanged");
    }
}

#[test]
fn a_compacted_lake_is_not_repaired_in_place() {
    let scratch = converted(1);
    for lake in ["a", "b"] {
        scratch.run(["compact", "lake", "-o", lake]).expect(0);
    }
    fs::remove_file(&files_in(&scratch.path("a/kernels"))[0]).unwrap();
    scratch.run(["sql", "a", SUMS]).expect(1).says("part-00000.parquet").says("compact the original again");
    scratch.run(["convert", "in", "-o", "a"]).expect(3).says("its rows lie in compacted files");

    // The capture's rows would be there twice.
    fs::remove_file(&pair_in(&scratch, "b/_npulake/commits")[0]).unwrap();
    scratch.run(["sql", "b", SUMS]).expect(1).says("compact the original again");
    scratch.run(["convert", "in", "-o", "b"]);
    scratch.run(["sql", "b", SUMS]).expect(1).says("compact the original again");
}

#[test]
fn damage_in_s3_is_named_and_repaired_too() {
    const LAKE: &str = "s3://profiles/lake";
    let scratch = converted(STEPS[1]);
    let Some(server) = Server::start(&scratch) else { return };
    server.run(["convert", "in", "-o", LAKE]).expect(0);
    let sums = || server.run(["sql", LAKE, SUMS]);
    let expected = sums().expect(0).stdout;

    let in_records = ("lake/_npulake/commits", DAMAGE[0]);
    for (directory, (damage, apply, _)) in DAMAGE[..5].iter().map(|&it| ("lake/kernels", it)).chain([in_records]) {
        let key = server.keys(directory).remove(0);
        server.change(&key, |file| apply(file, file));
        let ran = sums().expect(1).says(&key);
        match ran.stderr.contains("--force") {
            true => server.run(["convert", "in", "-o", LAKE, "--force"]).expect(0),
            false => server.run(["convert", "in", "-o", LAKE]).expect(0),
        };
        assert_eq!(sums().expect(0).stdout, expected, "{damage}");
    }
}
