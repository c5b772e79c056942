//! The host's CPU, memory, disk and network usage, and its OS runtime calls.

use std::fs;

use crate::harness::{Scratch, assert_case_matches_vendor, case, copy_of, edit, files_in};
use crate::marks::{assert_spans_look_like_the_vendors, convert_changed, damage};

/// Converts the case with a change to each of its five streams, and compares it with the vendor's
/// export of the original.
fn assert_makes_no_difference(change: impl Fn(&std::path::Path)) {
    let (scratch, capture) = copy_of("host-usage");
    for file in files_in(&capture).iter().filter(|file| file.to_str().unwrap().contains("data/host_")) {
        if file.extension().unwrap() == "done" { fs::remove_file(file).unwrap() } else { change(file) }
    }
    scratch.convert(capture).expect(0);
    scratch.assert_matches_vendor(case("host-usage").join("expected"), None, &[]);
}

fn replace(bytes: &mut Vec<u8>, from: &str, to: &str, times: usize) {
    let text = String::from_utf8(bytes.clone()).unwrap();
    assert!(text.contains(from));
    *bytes = text.replacen(from, to, times).into();
}

#[test]
fn every_cell_matches_the_vendor() {
    let case = case("host-usage");
    let scratch = assert_case_matches_vendor(&case, &[]);
    assert_spans_look_like_the_vendors(&scratch, &case.join("expected/msprof.json"), |_| true);
}

#[test]
fn a_slice_may_end_anywhere() {
    assert_makes_no_difference(|file| {
        let bytes = fs::read(file).unwrap();
        for (number, slice) in bytes.chunks(97).enumerate() {
            fs::write(file.with_extension(format!("slice_{number}")), slice).unwrap();
        }
    });
}

#[test]
fn windows_line_ends_a_byte_order_mark_and_empty_lines_change_nothing() {
    assert_makes_no_difference(|file| {
        edit(file, |bytes| {
            replace(bytes, "\n", "\r\n\r\n", usize::MAX);
            bytes.splice(..0, "\u{feff}".bytes());
        });
    });
}

#[test]
fn a_threads_name_may_hold_blanks() {
    let rename = |bytes: &mut _| replace(bytes, "4322 (example)", "4322 (data loader)", usize::MAX);
    let scratch = convert_changed("host-usage", "host_cpu.data.slice_0", 0, rename);
    scratch.assert_matches_vendor(case("host-usage").join("expected"), None, &[]);
    assert_eq!(scratch.row("SELECT DISTINCT thread_name FROM host_cpu WHERE thread_id = 4322"), "data loader");
}

#[test]
fn the_lake_has_every_call_and_sample_at_its_own_time() {
    let scratch = Scratch::with(case("host-usage").join("capture"));
    assert_eq!(
        scratch.rows(
            "SELECT kind, count(*), min(o.start_ns - c.start_ns) FROM os_runtime_calls o, captures c GROUP BY 1 ORDER BY 1"
        ),
        ["pthread,6,22336000", "syscall,9,5438088"]
    );
    assert_eq!(
        scratch.row("SELECT count(*), first_value(resident_bytes ORDER BY time_ns) / 4096 FROM host_memory"),
        "6,700005"
    );
    assert_eq!(scratch.row("SELECT count(*), count(io_wait_ratio) FROM host_disk"), "6,5");
}

#[test]
fn calls_timed_from_the_tracers_own_start_begin_with_the_recording() {
    let scratch =
        convert_changed("host-usage", "host_syscall.data.slice_0", 0, |bytes| replace(bytes, "86412", "", usize::MAX));
    let sql = "SELECT min(o.start_ns - c.start_ns) FROM os_runtime_calls o, captures c WHERE kind = 'syscall'";
    assert_eq!(scratch.row(sql), "0");
}

#[test]
fn a_lost_time_line_costs_its_sample_and_the_interval_spans_it() {
    for table in ["host_cpu", "host_network"] {
        let lose_second = |bytes: &mut _| replace(bytes, "time 8641244", "t?me 8641244", 1);
        let scratch = convert_changed("host-usage", &format!("{table}.data.slice_0"), 3, lose_second);
        assert!(damage(&scratch).contains("4 records of a sample without a time"));
        let sql = format!("SELECT count(DISTINCT time_ns), max(duration_ns) / 1000000 FROM {table}");
        assert_eq!(scratch.row(&sql), "4,100");
    }
}

#[test]
fn an_unreadable_line_costs_only_itself() {
    let cases = [
        ("host_mem", "811701", "host_memory", "5"),
        ("host_disk", "855.01", "host_disk", "5"),
        ("host_syscall", "2.311", "os_runtime_calls", "14"),
    ];
    for (stream, value, table, rows) in cases {
        let file = format!("{stream}.data.slice_0");
        let scratch = convert_changed("host-usage", &file, 3, |bytes| replace(bytes, value, "\0\0\0", 1));
        assert!(damage(&scratch).contains("1 record that cannot be parsed"), "{stream}");
        assert_eq!(scratch.row(&format!("SELECT count(*) FROM {table}")), rows);
    }
}
