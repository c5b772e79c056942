//! Agreement with the vendor's export and database.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use serde_json::Value;

use super::{converted, events, exported, lines};
use crate::harness::{Scratch, case};

#[track_caller]
fn assert_matches(name: &str, only: &str) {
    converted(name).assert_matches_vendor(case(name).join("expected"), None, &["--only", only]);
}

#[test]
fn stars_samples_match_in_both_layouts() {
    assert_matches("chip5-stars-samples", "");
    assert_matches("chip15-stars-samples", "");
}

#[test]
fn memory_matches_in_both_layouts() {
    assert_matches("chip5-memory", "^(?!operator_memory|memory_record)");
    assert_matches("chip15-memory-v2", "");
    assert_matches("host-usage", "npu_mem|NPU MEM");
}

#[test]
fn a_training_job_s_memory_matches_on_every_rank() {
    let scratch = converted("training-job");
    for rank in 0..4 {
        let expected = case("training-job").join(format!("expected/rank_{rank}"));
        scratch.assert_matches_vendor(expected, Some(rank), &["--only", "^npu_mem$|NPU MEM"]);
    }
}

#[test]
fn links_match() {
    assert_matches("chip5-links", "");
}

#[test]
fn frequencies_match_from_both_streams() {
    assert_matches("chip5-frequency", "");
    assert_matches("chip5-voltage", "");
}

#[test]
fn ddr_matches_in_both_widths() {
    assert_matches("chip4-ddr", "");
    assert_matches("chip7-ddr", "");
}

#[test]
fn the_310_s_cache_matches_in_both_modes() {
    assert_matches("chip0-llc-bandwidth", "");
    assert_matches("chip0-llc-capacity", "");
}

#[track_caller]
fn assert_table_matches(scratch: &Scratch, table: &Path, sql: &str) {
    assert_eq!(BTreeSet::from_iter(scratch.rows(sql)), BTreeSet::from_iter(lines(table)));
}

#[test]
fn accelerator_levels_match_the_database() {
    let sql = "SELECT accelerator_id, read_bandwidth_level, write_bandwidth_level, read_outstanding_level,
        write_outstanding_level, time_ns, device_id FROM acc_pmu";
    let table = case("chip5-stars-samples").join("expected/table.ACC_PMU.csv");
    assert_table_matches(&converted("chip5-stars-samples"), &table, sql);
}

#[test]
fn network_ports_match_the_database() {
    let scratch = converted("chip5-links");
    let counters = |way| {
        let rate = |of| format!("CAST({way}_{of}_per_s AS BIGINT)");
        format!("{}, {}, {way}_packets, {way}_bytes, {way}_errors, {way}_drops", rate("packets"), rate("bytes"))
    };
    for table in ["NIC", "ROCE"] {
        let (rx, tx) = (counters("rx"), counters("tx"));
        let sql = format!("SELECT device_id, time_ns, link_mbit_per_s * 1048576, {rx}, {tx}, port_id FROM {table}");
        assert_table_matches(&scratch, &case("chip5-links").join(format!("expected/table.{table}.csv")), &sql);
    }
}

/// Each process with its label and sort index, and each counter with its thread.
fn tracks(events: &[Value]) -> BTreeSet<String> {
    let named = events.iter().filter(|event| event["name"] == "process_name");
    let processes: BTreeMap<_, _> = named.map(|event| (event["pid"].as_i64(), &event["args"]["name"])).collect();
    let describe = |event: &Value| {
        let args = if event["ph"] == "M" { &event["args"] } else { &Value::Null };
        format!("{} {} {} {args}", processes[&event["pid"].as_i64()], event["name"], event["tid"])
    };
    events.iter().map(describe).collect()
}

#[test]
fn tracks_have_the_vendor_s_names_labels_and_order() {
    for name in ["chip5-stars-samples", "chip5-memory", "chip5-links", "chip15-stars-samples", "chip0-llc-capacity"] {
        let ours = tracks(&events(&exported(&converted(name), "msprof.json")));
        let mut theirs = tracks(&events(&case(name).join("expected/msprof.json")));
        // Up to the 910B, the vendor draws a frequency even where none was recorded.
        theirs.retain(|track| name.starts_with("chip15") || !track.starts_with("\"AI Core Freq"));
        assert_eq!(ours, theirs, "{name}");
    }
}

#[test]
fn voltages_change_when_the_vendor_s_do() {
    let changes = |timeline: &Path, name: &str| {
        let point = |event: &Value| {
            let micros: f64 =
                event["ts"].as_str().map_or_else(|| event["ts"].to_string(), String::from).parse().unwrap();
            (micros, event["args"]["mV"].as_i64().unwrap())
        };
        let mut points: Vec<_> = events(timeline).iter().filter(|event| event["name"] == name).map(point).collect();
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        points.dedup_by_key(|point| point.1);
        points
    };
    let scratch = converted("chip5-voltage");
    let ours = exported(&scratch, "msprof.json");
    let theirs = case("chip5-voltage").join("expected/msprof.python.json");
    // The bus has no history here, so the vendor assumes that it starts at 900 mV.
    for (name, assumed) in [("Aicore Voltage", 0), ("Bus Voltage", 1)] {
        let (ours, theirs) = (changes(&ours, name), changes(&theirs, name).split_off(assumed));
        assert!(ours.len() == theirs.len() && ours.len() >= 5, "{ours:?} {theirs:?}");
        assert!(ours.iter().zip(&theirs).all(|(a, b)| (a.0 - b.0).abs() < 1.0 && a.1 == b.1), "{ours:?} {theirs:?}");
    }
}
