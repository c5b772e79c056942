//! Made-up captures that the vendor's tool has exported.

use serde_json::{Value, json};

use super::{header, timeline};
use crate::harness::{Scratch, case, find};

/// The case converts completely, and its export has the vendor's cells under the vendor's headers.
#[track_caller]
fn matching(name: &str, options: &[&str]) -> Scratch {
    let (scratch, expected) = (Scratch::with(case(name).join("capture")), case(name).join("expected"));
    scratch.assert_matches_vendor(&expected, None, options);
    assert_eq!(
        header(find(&scratch.path("out0"), "op_summary.csv")),
        header(expected.join("op_summary.csv")),
        "{name}"
    );
    assert_eq!(scratch.rows("SELECT stream FROM diagnostics WHERE status <> 'ok'"), [""; 0], "{name}");
    scratch
}

fn event(events: &[Value], is_wanted: impl Fn(&Value) -> bool) -> &Value {
    events.iter().find(|event| is_wanted(event)).unwrap()
}

#[test]
fn the_910a_and_the_310p_match() {
    for name in ["910a-hwts", "310p-hwts"] {
        let scratch = matching(name, &[]);
        let inside = "SELECT count(*) FROM aicpu_nodes n JOIN kernels k ON n.task_uid = k.task_uid
            WHERE k.core_type = 'AI_CPU' AND k.start_ns <= n.start_ns AND n.end_ns <= k.end_ns";
        assert_eq!(scratch.row(inside), "3");
    }
}

#[test]
fn both_950s_match() {
    matching("950-chip16", &[]);
    let scratch = matching("950", &[]);
    assert_eq!(scratch.row("SELECT count(*) FROM tasks WHERE stream_id IS NULL"), "1");
    let events = timeline(&scratch);
    let simt = &event(&events, |it| it["args"]["Task Id"] == 65519)["args"];
    assert_eq!([&simt["Grid Dim"], &simt["Block Dim"]], ["5,1,1", "64,2,1"]);
}

const GROUPS: [&str; 5] = ["ArithmeticUtilization", "Memory", "MemoryL0", "MemoryUB", "ResourceConflictRatio"];

#[test]
fn every_metric_group_of_the_910b_matches() {
    for group in GROUPS.into_iter().chain(["MemoryAccess", "custom"]) {
        matching(&format!("pmu-{group}"), &[]);
    }
    // The vendor draws the frequency at the device's start twice, one tick apart.
    let scratch = matching("pmu-L2Cache", &["--ignore=timeline/AI Core Freq:missing rows"]);
    assert_eq!(scratch.rows("SELECT frequency_mhz FROM core_frequency ORDER BY time_ns"), ["1800.0", "1300.0"]);
}

#[test]
fn every_metric_group_of_the_950_matches() {
    for group in GROUPS.into_iter().chain(["L2Cache"]) {
        matching(&format!("950-pmu-{group}"), &[]);
    }
}

#[test]
fn metrics_are_stored_in_plain_units() {
    let scratch = Scratch::with(case("pmu-Memory/capture"));
    let metrics = "SELECT DISTINCT core, metric, unit FROM kernel_metrics WHERE metric LIKE '%1_r%' OR metric LIKE 'ub_r%' ORDER BY 1";
    assert_eq!(scratch.rows(metrics), ["cube,l1_read_bw,bytes_per_s", "vector,ub_read_bw,bytes_per_s"]);
}

#[test]
fn samples_match_and_the_first_is_divided_by_its_own_interval() {
    matching("950-pmu-sample-based", &[]);
    let events = timeline(&matching("pmu-sample-based", &[]));
    let mut core_0: Vec<_> = events.iter().filter(|it| it["name"] == "Core 0").collect();
    core_0.sort_by_key(|it| it["ts"].as_str());
    let percents = core_0.iter().map(|it| format!("{:.3}", it["args"]["Utilization(%)"].as_f64().unwrap()));
    // The vendor prints 0.544 for the first, and the same for the others.
    assert_eq!(percents.collect::<Vec<_>>(), ["54.364", "37.483", "72.627", "45.643"]);
}

#[test]
fn a_replayed_kernel_without_a_host_record_computes() {
    let scratch = matching("acl-graph-replay", &[]);
    let runs = "SELECT model_id, count(*) FROM kernels WHERE model_id IS NOT NULL GROUP BY 1 ORDER BY 1";
    assert_eq!(scratch.rows(runs), ["28,32", "57,18"]);
    let unnamed = "SELECT count(*), count(o.start_ns) FROM kernels k
        LEFT JOIN overlap o ON category = 'computing' AND o.start_ns <= k.start_ns AND k.end_ns <= o.end_ns
        WHERE NOT is_described";
    assert_eq!(scratch.row(unnamed), "8,8");
}

#[test]
fn static_graphs_match() {
    let scratch = matching("graph-step-trace", &[]);
    assert_eq!(scratch.row("SELECT name FROM models WHERE model_id = 4"), "train_graph");
    assert_eq!(scratch.row("SELECT count(*), count(DISTINCT call_id) FROM kernels WHERE op_type = 'Conv2D'"), "6,1");
    assert_eq!(scratch.row("SELECT size_bytes, last_node FROM static_memory WHERE name IS NULL"), "16685056,");
    let events = timeline(&scratch);
    assert_eq!(event(&events, |it| it["args"]["Physic Stream Id"] == 69)["tid"], 1);
}

#[test]
fn fusion_tasks_and_blocks_match() {
    let scratch = matching("chip15-tasks", &[]);
    // The vendor cuts this to 116 µs.
    assert_eq!(scratch.row("SELECT duration_ns FROM block_details WHERE task_id = 65543 AND block_id = 2"), "116377");

    let events = timeline(&scratch);
    assert_eq!(
        event(&events, |it| it["name"] == "Fusion CCU" && it["args"]["Task Id"] == 65546)["args"],
        json!({"Task Id": 65546, "Acc Id": 4, "Task Type": "FUSION", "Fusion Task Type": "CCU", "Mission Id": 6, "Ccu Die Id": 0})
    );
    let block = event(&events, |it| it["name"] == "Stream 9 op_0" && it["tid"] == 1);
    assert_eq!(
        block["args"],
        json!({"Physic Stream Id": 9, "Task Id": 65543, "Batch Id": 0, "Subtask Id": 4_294_967_295u32, "Core Id": 7})
    );
    let about = |name: &str, tid: i64| {
        &event(&events, |it| it["pid"] == block["pid"] && it["name"] == name && it["tid"] == tid)["args"]
    };
    assert_eq!(about("thread_name", 1)["name"], "AIC Earliest");
    assert_eq!(about("process_sort_index", 0)["sort_index"], 34);
}
