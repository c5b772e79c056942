//! Damage costs what is damaged, is counted, and is said in one line.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::PathBuf;

use npulake_synth::Job;

use crate::harness::{Scratch, edit, files_in, find, fixture, remove_files};

/// The kernels of one rank of the default job.
const KERNELS: usize = 45;

/// One rank in `in`, with several slices per stream.
fn capture() -> (Scratch, PathBuf) {
    let scratch = Scratch::new();
    let path = Job { ranks: 1, slice_bytes: 1280, ..Job::default() }.write(&scratch.path("in")).unwrap().remove(0).path;
    (scratch, path)
}

fn kernels(scratch: &Scratch) -> usize {
    scratch.row("SELECT count(*) FROM kernels WHERE name LIKE 'aclnn%'").parse().unwrap()
}

#[test]
fn ten_bytes_cut_from_a_slice_cost_one_task() {
    let (scratch, capture) = capture();
    edit(&find(&capture, "stars_soc.data.0.slice_0"), |bytes| bytes.truncate(1270));
    let ran = scratch.convert("in").expect(3).says("slice 0 has 1270 bytes but its .done file says 1280");
    assert_eq!(ran.stderr.lines().count(), 1);
    assert_eq!(kernels(&scratch), KERNELS - 1);
    assert_eq!(scratch.row("SELECT status FROM captures"), "partial");
    let counted = "SELECT stream, records_left_out, unreadable_bytes FROM diagnostics WHERE status = 'damaged'";
    assert_eq!(scratch.row(counted), "device_0/data/stars_soc.data,1,54");
}

#[test]
fn a_missing_slice_costs_its_own_records() {
    let (scratch, capture) = capture();
    remove_files(&capture, "api_event.data.slice_1");
    scratch.convert("in").expect(3).says("api_event.data: slice 1 is missing");
    assert_eq!(scratch.row("SELECT count(*) FROM kernels"), KERNELS.to_string());
    assert_eq!(scratch.row("SELECT count(*) FROM api_calls"), (2 * KERNELS + 3 - 32).to_string());
}

#[test]
fn a_lost_log_costs_one_task_and_an_unknown_type_is_named() {
    for (record, message) in [(2, "ending a task whose start is lost"), (3, "starting a task whose end is lost")] {
        let (scratch, capture) = capture();
        edit(&find(&capture, "stars_soc.data.0.slice_0"), |bytes| bytes[64 * record] |= 0x3E);
        scratch.convert("in").expect(3).says(message).says("1 record of the unknown type");
        assert_eq!(kernels(&scratch), KERNELS - 1);
    }
}

#[test]
fn a_corrupt_time_does_not_stretch_the_analysis() {
    let (scratch, capture) = capture();
    edit(&find(&capture, "stars_soc.data.0.slice_0"), |bytes| bytes[64 + 14] = 0x7F);
    scratch.convert("in").expect(3).says("1 record with an impossible time");
    assert_eq!(scratch.row("SELECT duration_ns < 1e9 FROM overlap_summary"), "true");
}

#[test]
fn a_corrupt_time_in_an_export_leaves_the_views_of_the_rest_as_they_were() {
    let views = "SELECT step_id, duration_ns, computing_ns, free_ns, peak_live_bytes, final_live_bytes,
            (SELECT max(max_ns) FROM kernel_statistics) AS kernel, (SELECT max(max_ns) FROM api_statistics) AS call
        FROM step_breakdown, memory_peaks WHERE step_id < 3 ORDER BY step_id";
    let expected = Scratch::with(fixture("samples/torch-text")).rows(views);
    // The last kernel, in both files that have it: in 1970, a day late, a day long, and ending before it starts.
    let (start, length) = ("1772442900002121.001", "50.0");
    for (wrong_start, wrong_length) in
        [("0000000000002121.001", length), ("1772529300002121.001", length), (start, "86400000000.0"), (start, "-50.0")]
    {
        let scratch = Scratch::new();
        for file in files_in(&scratch.copy(fixture("samples/torch-text"), "in")) {
            let mut text = fs::read_to_string(&file).unwrap();
            for between in [",", r#"", "dur": "#] {
                text = text.replace(&[start, length].join(between), &[wrong_start, wrong_length].join(between));
            }
            fs::write(file, text).unwrap();
        }
        scratch.convert("in").expect(3).says("1 record with an impossible time");
        assert_eq!(scratch.rows(views), expected, "{wrong_start} for {wrong_length}");
    }
}

#[test]
fn a_dead_process_keeps_its_tasks_without_their_names() {
    let (scratch, capture) = capture();
    ["end_info", "_dic", ".done"].iter().for_each(|name| remove_files(&capture, name));
    scratch.convert("in").expect(3).says("hash_dic: is missing").says("the process died");
    assert_eq!(scratch.row("SELECT count(*), count(DISTINCT name) FROM kernels"), format!("{KERNELS},5"));
}

#[test]
fn lost_metadata_is_borrowed_from_another_directory() {
    for file in
        ["host/host_start.log", "host/info.json", "host/start_info", "device_0/start_info.0", "device_0/sample.json"]
    {
        let (scratch, capture) = capture();
        fs::write(capture.join(file), "{broken").unwrap();
        scratch.convert("in").expect(0);
        assert_eq!(kernels(&scratch), KERNELS, "{file}");
    }
}

#[test]
fn without_a_device_clock_or_a_known_chip_the_calls_are_kept() {
    let (scratch, capture) = capture();
    remove_files(&capture, "dev_start.log");
    scratch.convert("in").expect(3).says("dev_start.log is missing");
    assert_ne!(scratch.row("SELECT count(*) FROM api_calls"), "0");

    let (scratch, capture) = self::capture();
    set_chip(&capture, 77);
    scratch.convert("in").expect(3).says("chip 77 is unknown");
    assert_ne!(scratch.row("SELECT count(*) FROM api_calls"), "0");
}

fn set_chip(capture: &std::path::Path, chip: u32) {
    for file in ["host/info.json", "device_0/info.json.0"].map(|name| capture.join(name)) {
        let text = fs::read_to_string(&file).unwrap();
        fs::write(file, text.replace(r#""platform_version":"5""#, &format!(r#""platform_version":"{chip}""#))).unwrap();
    }
}

#[test]
fn the_nano_chip_and_the_old_layout_are_refused_by_name() {
    let (scratch, capture) = capture();
    set_chip(&capture, 9);
    fs::create_dir_all(scratch.path("in/JOBABC/data")).unwrap();
    fs::write(scratch.path("in/JOBABC/info.json.0"), "{}").unwrap();
    scratch.convert("in").expect(3).says("nano chip").says("JOB* layout");
    assert_eq!(scratch.rows("SELECT status FROM captures"), ["failed", "failed"]);
}

#[test]
fn one_unreadable_capture_does_not_stop_the_others() {
    let scratch = Scratch::new();
    let ranks = Job { ranks: 3, ..Job::default() }.write(&scratch.path("in")).unwrap();
    for file in files_in(&ranks[1].path).iter().filter(|file| file.to_str().unwrap().contains("info.json")) {
        fs::write(file, b"\xFF\x00").unwrap();
    }
    scratch.convert("in").expect(3).says("host/info.json is not valid JSON").says("1 failed");
    assert_eq!(
        scratch.rows("SELECT rank_id, status FROM captures ORDER BY 1"),
        ["0,complete", "2,complete", ",failed"]
    );
}

#[test]
fn a_stream_without_a_decoder_is_listed_and_loses_nothing_else() {
    let (scratch, capture) = capture();
    fs::write(capture.join("device_0/data/future.data.0.slice_0"), [7; 100]).unwrap();
    scratch.convert("in").expect(0).says("Not decoded: future.data");
    assert_eq!(
        scratch.row("SELECT stream, read_bytes FROM diagnostics WHERE status = 'not decoded'"),
        "device_0/data/future.data,100"
    );
}

#[test]
fn renamed_linked_and_read_only_inputs_convert_once_and_stay_untouched() {
    let (scratch, capture) = capture();
    let renamed = scratch.path("in/第一次 run");
    fs::rename(capture, &renamed).unwrap();
    fs::create_dir(scratch.path("links")).unwrap();
    for (target, name) in [(&renamed, "links/a"), (&renamed, "links/b"), (&scratch.path("links"), "links/loop")] {
        symlink(target, scratch.path(name)).unwrap();
    }
    let before = files_in(&renamed);
    before.iter().for_each(|file| fs::set_permissions(file, fs::Permissions::from_mode(0o444)).unwrap());

    scratch
        .run(["convert", "links", "in", "-o", "数据 lake"])
        .expect(0)
        .says("Converted 1 capture")
        .says("analyze '数据 lake'");
    scratch.run(["sql", "数据 lake", "SELECT count(name) AS n FROM kernels", "--format=csv"]).expect(0).says("n\n45\n");
    assert_eq!(files_in(&renamed), before);
}

#[test]
fn a_directory_without_a_capture_is_told_what_was_looked_for() {
    let scratch = Scratch::new();
    fs::create_dir(scratch.path("empty")).unwrap();
    scratch.convert("empty").expect(1).says("no capture in empty").says("PROF_*");
    scratch.convert("absent").expect(1).says("cannot read absent");
    assert!(!scratch.path("lake").exists());
}
