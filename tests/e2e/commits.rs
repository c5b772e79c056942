//! A capture is in a lake once and whole, and readers go by the commit records.

use std::fs;

use npulake_synth::Job;

use crate::harness::{Scratch, files_in};

fn write(scratch: &Scratch, folder: &str, steps: u32) {
    Job { ranks: 1, steps, ..Job::default() }.write(&scratch.path(folder)).unwrap();
}

fn converted(steps: u32) -> Scratch {
    let scratch = Scratch::new();
    write(&scratch, "in", steps);
    scratch.convert("in").expect(0);
    scratch
}

const COUNT: &str = "SELECT count(name) FROM kernels";

#[test]
fn a_capture_that_moved_and_grew_replaces_itself() {
    let scratch = converted(1);
    scratch.convert("in").expect(0).says("1 unchanged");
    write(&scratch, "moved", 2);
    scratch.convert("moved").expect(0);
    assert_eq!(scratch.row(COUNT), "30");
    assert_eq!(files_in(&scratch.path("lake/kernels/run=default")).len(), 1);
    assert!(files_in(&scratch.path("lake/_npulake/staging")).is_empty());
}

#[test]
fn a_capture_that_shrank_replaces_itself_only_by_force() {
    let scratch = converted(2);
    write(&scratch, "less", 1);
    scratch.convert("less").expect(3).says("has shrunk");
    assert_eq!(scratch.row(COUNT), "30");
    scratch.run(["convert", "less", "-o", "lake", "--force"]).expect(0);
    assert_eq!(scratch.row(COUNT), "15");
}

#[test]
fn two_inputs_with_one_key_are_an_error_and_runs_keep_them_apart() {
    let scratch = converted(1);
    write(&scratch, "twin", 1);
    scratch.run(["convert", "in", "twin", "-o", "lake"]).expect(3).says("same host, process, rank and start");
    scratch.run(["convert", "twin", "-o", "lake", "--run", "second"]).expect(0);
    assert_eq!(
        scratch.rows("SELECT run_name, count(*) FROM kernels GROUP BY 1 ORDER BY 1"),
        ["default,15", "second,15"]
    );
    scratch.run(["convert", "twin", "-o", "lake", "--run", "../up"]).expect(2).says("cannot name a run");
}

#[test]
fn a_file_without_a_record_is_not_read_and_a_missing_one_is_an_error() {
    let scratch = converted(1);
    let file = files_in(&scratch.path("lake/kernels")).remove(0);
    fs::copy(&file, file.with_file_name("stray-0.parquet")).unwrap();
    assert_eq!(scratch.row(COUNT), "15");

    fs::remove_file(file).unwrap();
    scratch.run(["sql", "lake", COUNT]).expect(1).says("is missing or damaged");
    scratch.convert("in").expect(0).says("Converted 1 capture");
    assert_eq!(scratch.row(COUNT), "15");
}

#[test]
fn a_query_for_one_rank_opens_no_other_rank_s_files() {
    let scratch = Scratch::new();
    Job { ranks: 2, ..Job::default() }.write(&scratch.path("in")).unwrap();
    scratch.convert("in").expect(0);
    fs::remove_file(&files_in(&scratch.path("lake/kernels"))[0]).unwrap();
    assert_eq!(scratch.row("SELECT count(name) FROM kernels k WHERE k.rank_id = 1 AND duration_ns > 0"), "45");

    // The filter has to pass the views' windows.
    fs::remove_file(&files_in(&scratch.path("lake/kernel_totals"))[0]).unwrap();
    for view in ["kernel_statistics", "op_type_statistics", "kernels_by_module", "kernels_by_torch_op"] {
        let sql = format!("SELECT sum(count), round(sum(total_ratio), 6) FROM {view} WHERE rank_id = 1");
        assert_eq!(scratch.row(&sql), "45,1.0");
    }
}

#[test]
fn a_newer_format_is_refused() {
    let scratch = converted(1);
    fs::write(scratch.path("lake/_npulake/version"), "2\n").unwrap();
    scratch.run(["sql", "lake", COUNT]).expect(1).says("upgrade npulake");
    scratch.convert("in").expect(1).says("upgrade npulake");
}
