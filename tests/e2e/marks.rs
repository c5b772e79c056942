//! The step trace, mstx marks, and the 950's BIU, CCU and DPU.

use std::fs;
use std::path::Path;

use npulake_format::IntoBytes;
use npulake_format::aicpu::ModelStep;
use npulake_format::device::{TsHeader, TsRecord};
use npulake_format::host::{Header, Level, MAGIC};
use npulake_format::marks::{MarkRecord, StepRecordV6};
use serde_json::Value;

use crate::harness::{Scratch, assert_case_matches_vendor, case, copy_of, edit, events, find};

/// The tick at which the device of the `chip15-*` cases started. They count nanoseconds.
const STARTED: u64 = 2_561_728_394_561;

/// The spans of the chosen processes, by name and time, each with the name of its track and the
/// label of its process.
fn spans(timeline: &Path, wanted: impl Fn(&Value) -> bool) -> Vec<Value> {
    let events = events(timeline);
    let mut spans: Vec<_> = events.iter().filter(|event| event["ph"] == "X" && wanted(event)).cloned().collect();
    for span in &mut spans {
        let about = |what: &str, tid: &Value| {
            let found = events.iter().find(|it| it["name"] == what && it["pid"] == span["pid"] && it["tid"] == *tid);
            found.map_or(Value::Null, |event| event["args"].clone())
        };
        let process = ["process_name", "process_labels", "process_sort_index"].map(|what| about(what, &0.into()));
        span["place"] = [&process[..], &[about("thread_name", &span["tid"])]].concat().into();
    }
    spans.sort_by_key(|span| (span["name"].to_string(), span["ts"].to_string()));
    spans
}

/// Compares what `compare_export.py` leaves out: the args, categories and tracks of spans.
#[track_caller]
pub fn assert_spans_look_like_the_vendors(scratch: &Scratch, vendors: &Path, wanted: impl Fn(&Value) -> bool) {
    let (expected, actual) = (spans(vendors, &wanted), spans(&find(&scratch.path("out0"), "msprof.json"), &wanted));
    assert!(!expected.is_empty() && expected.len() == actual.len(), "{} spans for {}", actual.len(), expected.len());
    let number = |value: &Value| value.as_f64().or_else(|| value.as_str()?.parse().ok());
    for (want, got) in expected.iter().zip(&actual) {
        assert_eq!(
            ["name", "cat", "tid", "place"].map(|key| &got[key]),
            ["name", "cat", "tid", "place"].map(|key| &want[key])
        );
        for (key, value) in want["args"].as_object().unwrap() {
            let ours = &got["args"][key];
            let is_close =
                number(value).zip(number(ours)).is_some_and(|(a, b)| (a - b).abs() <= 1e-4 * a.abs().min(1e7));
            assert!(value == ours || is_close && value.is_string() == ours.is_string(), "{key}: {got} for {want}");
        }
    }
}

/// Converts a case after a change to one of its files. A `.done` marker would give the change away.
pub fn convert_changed(name: &str, file: &str, exit: i32, change: impl FnOnce(&mut Vec<u8>)) -> Scratch {
    let (scratch, capture) = copy_of(name);
    let file = find(&capture, file);
    edit(&file, change);
    fs::remove_file(file.with_added_extension("done")).ok();
    scratch.convert(capture).expect(exit);
    scratch
}

pub fn damage(scratch: &Scratch) -> String {
    scratch.row("SELECT reason FROM diagnostics WHERE status = 'damaged'")
}

fn step_record(tag: u16, index: u64, after_ns: u64) -> StepRecordV6 {
    let header =
        TsHeader { mode: 1, tag: TsRecord::STEP_TRACE, size: 40, tick: STARTED + after_ns, ..Default::default() };
    StepRecordV6 { header, index, model: u32::MAX.into(), tag, ..Default::default() }
}

#[test]
fn iterations_match_the_vendor_but_for_its_negative_all_reduces() {
    let case = case("chip15-step-trace");
    let scratch = assert_case_matches_vendor(&case, &[]);
    assert_spans_look_like_the_vendors(&scratch, &case.join("expected/msprof.json"), |_| true);
    let csv = fs::read_to_string(find(&scratch.path("out0"), "step_trace.csv")).unwrap();
    let durations: Vec<_> = csv.lines().filter_map(|line| line.rsplit(',').next()).collect();
    assert_eq!(durations, ["Reduce Duration(us)", "30.247", "35.933", "46.025", "47.751", "68.469"]);
}

#[test]
fn the_graph_that_runs_most_gives_the_steps() {
    let scratch = assert_case_matches_vendor(&case("graph-step-trace"), &[]);
    assert_eq!(scratch.rows("SELECT model_id, count(*) FROM iterations GROUP BY 1 ORDER BY 1"), ["3,1", "4,6"]);
    assert_eq!(
        scratch.rows("SELECT kind, count(*) FROM step_marks GROUP BY 1 ORDER BY 1"),
        ["all_reduce,12", "get_next,6"]
    );
    assert_eq!(scratch.row("SELECT source, count(*), max(step_id) FROM steps GROUP BY 1"), "graph_iteration,6,6");
}

#[test]
fn a_user_step_is_a_step_and_a_row_of_the_vendors_table() {
    let points = [step_record(60_000, 7, 1000), step_record(60_000, 7, 1000), step_record(60_001, 7, 3500)];
    let scratch =
        convert_changed("chip15-step-trace", "ts_track.data.0.slice_0", 0, |bytes| *bytes = points.as_bytes().into());
    assert_eq!(scratch.row("SELECT source, step_id, end_ns - start_ns FROM steps"), "user_step,7,2500");
    scratch.run(["export", "msprof", "lake", "-o", "out"]).expect(0);
    let csv = fs::read_to_string(find(&scratch.path("out"), "step_trace.csv")).unwrap();
    assert!(csv.contains("\n0,7,N/A,N/A,") && csv.ends_with(",2.500,N/A,N/A,N/A,4294967295\n"), "{csv}");
}

#[test]
fn a_graph_driven_by_queues_has_iterations_too() {
    let scratch = Scratch::new();
    let capture = scratch.copy(case("chip15-step-trace").join("capture"), "capture");
    let point = |(tag, after_ns): (u16, u64)| {
        let stamp = STARTED + after_ns;
        let header = Header { magic: MAGIC, level: Level(6000), kind: 2, stamp, ..Default::default() };
        ModelStep { header, model: 9, tag, ..Default::default() }
    };
    let file = find(&capture, "ts_track.data.0.slice_0").with_file_name("aicpu.data.0.slice_0");
    fs::write(file, [(0, 100), (1, 400)].map(point).as_bytes()).unwrap();
    scratch.convert(capture).expect(0);
    assert_eq!(scratch.row("SELECT iteration_id, duration_ns FROM iterations WHERE model_id = 9"), "1,300");
}

#[test]
fn a_step_point_with_an_impossible_time_costs_only_itself() {
    let scratch = convert_changed("chip15-step-trace", "ts_track.data.0.slice_0", 3, |bytes| bytes[40 + 15] = 0x7F);
    assert_eq!(damage(&scratch), "1 record with an impossible time");
    assert_eq!(scratch.row("SELECT count(*), count(forward_start_ns) FROM iterations"), "5,4");
}

#[test]
fn marks_match_the_vendor_in_both_tag_schemes() {
    for name in ["mstx", "mstx-legacy"] {
        let scratch = assert_case_matches_vendor(&case(name), &[]);
        let is_mark = |span: &Value| {
            let args = &span["args"];
            args["event_type"].is_string() || args["Task Id"].is_number() && args["Task Type"].is_null()
        };
        assert_spans_look_like_the_vendors(&scratch, &case(name).join("expected/msprof.json"), is_mark);
    }
}

#[test]
fn marks_on_the_950_match_the_vendor() {
    for name in ["950", "950-chip16"] {
        assert_case_matches_vendor(&case(name), &[]);
    }
}

#[test]
fn a_character_split_between_segments_is_joined() {
    let message = format!("{}训练", "x".repeat(155));
    let scratch = convert_changed("mstx", "msproftx.slice_0", 0, |bytes| {
        let first = *npulake_format::framing::records::<MarkRecord>(bytes).first().unwrap();
        bytes.clear();
        for (segment, part) in message.as_bytes().chunks(156).enumerate().rev() {
            let mut record = MarkRecord { segment: segment as u16, text: [0; 156], ..first };
            record.text[..part.len()].copy_from_slice(part);
            bytes.extend(record.as_bytes());
        }
    });
    assert_eq!(scratch.row("SELECT name FROM markers"), message);
}

#[test]
fn a_damaged_mark_costs_only_itself() {
    let scratch = convert_changed("mstx-legacy", "msproftx.slice_0", 3, |bytes| bytes[256..512].fill(0xAB));
    assert_eq!(damage(&scratch), "256 bytes are not a whole record");
    assert_eq!(scratch.row("SELECT count(*) FROM markers"), "17");
}

#[test]
fn dpu_tasks_match_the_vendor() {
    let case = case("chip15-tasks");
    let scratch = assert_case_matches_vendor(&case, &[]);
    let is_dpu = |span: &Value| span["name"].as_str().unwrap().to_lowercase().starts_with("dpu_");
    assert_spans_look_like_the_vendors(&scratch, &case.join("expected/msprof.json"), is_dpu);
}

#[test]
fn ccu_missions_and_channels_match_the_vendor() {
    let case = case("chip15-ccu");
    let scratch = assert_case_matches_vendor(&case, &[]);
    let is_ccu = |span: &Value| span["name"] == "Wait" || span["name"] == "LoopGroup";
    assert_spans_look_like_the_vendors(&scratch, &case.join("expected/msprof.json"), is_ccu);
    assert_eq!(scratch.row("SELECT count(*) FROM diagnostics WHERE status <> 'ok'"), "0");
}

#[test]
fn a_damaged_ccu_mission_costs_only_itself() {
    let scratch = convert_changed("chip15-ccu", "ccu0.instr.0.slice_0", 3, |bytes| bytes[42..58].fill(0x7F));
    assert_eq!(damage(&scratch), "1 record with an impossible time");
    assert_eq!(scratch.row("SELECT count(*) FROM ccu_missions"), "7");
}

#[test]
fn biu_spells_keep_the_fractions_that_the_vendors_cpp_cuts_off() {
    let case = case("chip15-biu");
    let scratch = assert_case_matches_vendor(&case, &[]);
    assert_spans_look_like_the_vendors(&scratch, &case.join("expected/msprof.json"), |_| true);

    let [pythons, ours] = [case.join("expected/msprof.python.json"), find(&scratch.path("out0"), "msprof.json")];
    for (want, got) in spans(&pythons, |_| true).iter().zip(spans(&ours, |_| true)) {
        assert!((want["dur"].as_f64().unwrap() - got["dur"].as_f64().unwrap()).abs() < 0.002, "{got} for {want}");
        assert_eq!(want["args"], got["args"]);
    }
}

#[test]
fn a_broken_biu_stamp_costs_the_words_up_to_the_next() {
    let scratch = convert_changed("chip15-biu", "group0_aic.0.slice_0", 3, |bytes| drop(bytes.drain(..4)));
    assert_eq!(damage(&scratch), "9 records without a whole clock stamp before them");
    assert_eq!(scratch.row("SELECT DISTINCT block_id FROM biu_perf WHERE core = 'aic'"), "260");
}

#[test]
fn biu_samples_agree_with_the_vendors_tables() {
    let case = case("chip5-biu");
    let scratch = Scratch::with(case.join("capture"));
    let assert_agrees = |table: &str, columns: usize, sql: &str| {
        let csv = fs::read_to_string(case.join(format!("expected/table.{table}.csv"))).unwrap();
        let cut = |line: &str| line.split(',').take(columns).collect::<Vec<_>>().join(",");
        let (mut expected, mut actual) = (csv.lines().skip(1).map(cut).collect::<Vec<_>>(), scratch.rows(sql));
        expected.sort();
        actual.sort();
        assert_eq!(actual, expected, "{table}");
    };
    assert_agrees(
        "MonitorCycles",
        10,
        "SELECT coalesce(vector_cycles, 0), scalar_cycles, coalesce(cube_cycles, 0), mte1_cycles, mte2_cycles, mte3_cycles,
            clock_reading, core_id, core_group, core FROM biu_samples",
    );
    assert_agrees(
        "MonitorFlow",
        13,
        "SELECT read_commands, write_commands, read_latency, write_latency, read_flow, write_flow, l2_read_flow,
            l2_write_flow, clock_reading, l2_hits, core_id, core_group, core FROM biu_samples WHERE core = 'aic'",
    );
    assert_agrees(
        "BiuFlow",
        4,
        "SELECT clock_reading, unnest([read_latency, write_latency, read_flow, write_flow]) AS flow,
            unnest(['Latency Read', 'Latency Write', 'Bandwidth Read', 'Bandwidth Write']), 'biu_group' || core_group
        FROM biu_samples WHERE core = 'aic'",
    );
    assert_agrees(
        "BiuCycles",
        6,
        "SELECT clock_reading, coalesce(cycles, 0) AS duration, pipe, core || '_core' || core_id || '_group' || core_group,
            coalesce(cycles, 0) AS cycle_num, coalesce(cycles, 0) / CAST(sample_cycles AS DOUBLE)
        FROM (
            SELECT *, unnest(['Vector', 'Scalar', 'Cube', 'Mte1', 'Mte2', 'Mte3']) AS pipe,
                unnest([vector_cycles, scalar_cycles, cube_cycles, mte1_cycles, mte2_cycles, mte3_cycles]) AS cycles
            FROM biu_samples
        )",
    );
}
