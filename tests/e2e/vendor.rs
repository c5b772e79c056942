//! The task path gives the vendor's numbers, on real captures.

use crate::harness::{Scratch, assert_case_matches_vendor, case, real};

#[test]
fn real_captures_are_complete_and_match_every_cell() {
    let Some(captures) = real("captures") else { return };
    let cases = captures.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let cases: Vec<_> = cases.filter(|case| case.join("expected").is_dir()).collect();
    assert!(cases.len() >= 10);
    for case in cases {
        Scratch::with(case.join("capture")).assert_matches_vendor(case.join("expected"), None, &[]);
    }
}

#[test]
fn a_real_aborted_capture_keeps_its_calls() {
    let Some(capture) = real("captures/310b-aborted/capture") else { return };
    let scratch = Scratch::new();
    scratch.convert(capture).expect(3).says("the process died");
    assert_eq!(scratch.row("SELECT status FROM captures"), "partial");
    let decoded = scratch.row("SELECT records_decoded FROM diagnostics WHERE stream LIKE '%api_event%'");
    assert_ne!(decoded, "0");
    assert_eq!(scratch.row("SELECT count(*) FROM api_calls"), decoded);
}

#[test]
fn an_impossible_cycle_count_is_null() {
    let Some(capture) = real("captures/910b-eye/capture") else { return };
    assert_eq!(
        Scratch::with(capture).row("SELECT name, duration_ns, aiv_cycles, aiv_time_ns FROM kernels"),
        "Eye,218460,,"
    );
}

#[test]
fn wrapped_ids_on_two_devices_match_every_cell() {
    let scratch = assert_case_matches_vendor(&case("two-devices-wrap"), &[]);
    assert_eq!(scratch.rows("SELECT device_id, max(batch_id) FROM tasks GROUP BY 1 ORDER BY 1"), ["2,2", "7,2"]);
}
