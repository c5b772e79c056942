//! HCCL's operators, tasks and groups, however they were launched.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use npulake_format::device::{IdMode, StarsLog};
use npulake_format::graph::CaptureStream;
use npulake_format::hccl::{HcclInfo, Mc2CommInfo};
use npulake_format::{FromBytes, IntoBytes};
use serde_json::{Value, json};

use crate::harness::{
    Scratch, assert_case_matches_vendor, case, copy_of, edit, files_in, find, read_json, remove_files,
};

const COMMUNICATION: &str = "--only=communication|op_summary|task_time|timeline/(Communication|Overlap|Ascend|CANN)";

/// Spoils the task logs that `is_lost` picks, by stream and task id.
fn lose_logs(capture: &Path, file: &str, mut is_lost: impl FnMut(u16, u16) -> bool) {
    edit(&find(capture, file), |bytes| {
        for log in <[StarsLog]>::mut_from_bytes(bytes).unwrap() {
            let (stream, task) = log.stream_and_task(IdMode::Plain);
            if is_lost(stream, task) {
                log.as_mut_bytes().fill(0);
            }
        }
    });
}

/// The Communication process: its tracks' names, and its events' tracks and args.
fn communication_process(timeline: &Value) -> BTreeMap<String, Value> {
    let events = timeline.as_array().unwrap();
    let pid = &events.iter().find(|event| event["args"]["name"] == "Communication").unwrap()["pid"];
    let mut events: Vec<_> = events.iter().filter(|event| event["pid"] == *pid && event["ph"] != "f").collect();
    events.sort_by_key(|event| event["ts"].as_str());

    let (mut found, mut counts) = (BTreeMap::new(), BTreeMap::<String, u32>::new());
    for event in events {
        let mut args = event["args"].as_object().unwrap().clone();
        args.remove("connection_id");
        args.values_mut().filter(|it| it.is_f64()).for_each(|it| *it = json!(format!("{:.1e}", it.as_f64().unwrap())));
        let key = format!("{} on {}", event["name"], event["tid"]);
        let count = counts.entry(key.clone()).and_modify(|count| *count += 1).or_default();
        found.insert(format!("{key} #{count}"), args.into());
    }
    found
}

#[test]
fn every_way_of_launching_matches_every_cell_track_and_arg() {
    for name in ["chip5-communication", "hccl-aicpu", "mc2"] {
        let scratch = assert_case_matches_vendor(&case(name), &[]);
        assert_eq!(scratch.row("SELECT status FROM captures"), "complete");
        let mut expected = communication_process(&read_json(case(name).join("expected/msprof.json")));
        // The vendor does not look up an MC2 group's size.
        for args in expected.values_mut().filter(|args| args["rank_size"] == u32::MAX) {
            args["rank_size"] = json!(4);
        }
        let actual = communication_process(&read_json(find(&scratch.path("out0"), "msprof.json")));
        assert_eq!(actual.len(), expected.len());
        actual.iter().zip(&expected).for_each(|(actual, expected)| assert_eq!(actual, expected));
    }
}

#[test]
fn a_graph_s_operators_take_turns_in_the_sequence() {
    let scratch = assert_case_matches_vendor(&case("graph-step-trace"), &[COMMUNICATION]);
    assert_eq!(
        scratch.rows("SELECT name, sequence FROM comm_ops ORDER BY start_ns LIMIT 3"),
        ["hcom_allReduce__483_0_1,0", "hcom_allReduce__483_1_1,1", "hcom_allReduce__483_0_2,2"]
    );
    assert_eq!(scratch.row("SELECT group_name, member_rank_ids FROM comm_groups"), r#"hccl_world_group,"0,1""#);
}

#[test]
fn mc2_communicates_on_the_ai_cpu_and_computes_on_the_ai_core() {
    let scratch = Scratch::with(case("mc2").join("capture"));
    let kernels =
        "SELECT DISTINCT core_type, is_communication FROM kernels WHERE name LIKE '%MatmulAllReduce%' ORDER BY 1";
    assert_eq!(scratch.rows(kernels), ["AI_CPU,true", "MIX_AIC,false"]);
    assert_eq!(scratch.row("SELECT DISTINCT is_fused, group_size, element_count FROM comm_ops"), "true,4,");
    assert_eq!(scratch.row("SELECT count(*), max(turn), max(turn_count) FROM mc2_phases"), "48,1,2");
}

#[test]
fn any_kernel_on_an_mc2_kernel_stream_is_communication() {
    let (scratch, capture) = copy_of("mc2");
    edit(&find(&capture, "hash_dic.slice_0"), |text| {
        *text = String::from_utf8_lossy(text).replace("AicpuKernel", "ServerLoops").into();
    });
    scratch.convert(capture).expect(0);
    assert_eq!(scratch.row("SELECT count(*) FROM kernels WHERE is_communication"), "3");
    assert_eq!(scratch.row("SELECT count(*) FROM comm_ops"), "3");
}

#[test]
fn a_captured_graph_s_stream_stands_for_the_kernel_stream() {
    let (scratch, capture) = copy_of("mc2");
    let groups = find(&capture, "mc2_comm_info.slice_0");
    let mut replay = CaptureStream { model_stream: 113, original_stream: 500, device: 1, ..CaptureStream::default() };
    edit(&groups, |bytes| {
        let group = Mc2CommInfo::mut_from_bytes(bytes).unwrap();
        (group.kernel_stream, replay.header) = (500, group.header);
    });
    fs::write(groups.with_file_name(format!("aging.{}.slice_0", CaptureStream::STREAM)), replay.as_bytes()).unwrap();
    scratch.convert(capture).expect(0);
    assert_eq!(scratch.row("SELECT count(group_id), max(sequence) FROM comm_ops"), "3,2");
}

#[test]
fn a_training_job_matches_the_vendor_and_what_was_planted() {
    let job = case("training-job");
    let (scratch, planted) = (Scratch::with(job.join("capture")), read_json(job.join("planted.json")));
    for rank in 0..4 {
        scratch.assert_matches_vendor(job.join(format!("expected/rank_{rank}")), Some(rank), &[COMMUNICATION]);
    }

    let list = |value: &Value| value.as_array().unwrap().clone();
    let mut steps = Vec::new();
    for rank in list(&planted["ranks"]) {
        let row = |it: &Value| format!("{},{},{},{}", rank["rank"], it["step"], it["hccs_bytes"], it["roce_bytes"]);
        steps.extend(list(&rank["steps"]).iter().map(row));
    }
    let bytes = "
        SELECT t.rank_id, step_id,
            sum(t.size_bytes) FILTER (WHERE link_type = 'HCCS'), sum(t.size_bytes) FILTER (WHERE link_type = 'ROCE')
        FROM comm_tasks t JOIN comm_ops USING (run_name, capture_id, comm_op_id)
        WHERE transfer_ns IS NOT NULL GROUP BY 1, 2 ORDER BY 1, 2";
    assert_eq!(scratch.rows(bytes), steps);

    let group = |it: &Value| format!("{},{},{}", it["hash"], it["role"], it["ranks"]).replace(['"', '[', ']'], "");
    let groups = scratch.rows("SELECT DISTINCT group_id, role, member_rank_ids FROM comm_groups ORDER BY 1");
    let groups: Vec<_> = groups.iter().map(|row| row.replace('"', "")).collect();
    assert_eq!(groups, list(&planted["groups"]).iter().map(group).collect::<Vec<_>>());

    let unmatched = "
        SELECT group_id, sequence FROM comm_ops GROUP BY 1, 2
        HAVING count(*) <> max(group_size) OR min(size_bytes) <> max(size_bytes)";
    assert_eq!(scratch.rows(unmatched), [""; 0]);
    let links = "
        SELECT rank_id, remote_rank_id, sum(size_bytes) / sum(transfer_ns) FROM comm_tasks
        WHERE rdma_type = 'RDMA_SEND_PAYLOAD' GROUP BY 1, 2 ORDER BY 1";
    assert_eq!(scratch.rows(links), ["0,2,21", "1,3,7", "2,0,21", "3,1,7"]);

    // The vendor has 0 for both, as it looks only at the plane of the on-chip copies.
    let file = read_json(find(&scratch.path("out0"), "communication.json"));
    let times =
        &file["step11"]["collective"]["hcom_reduceScatter__909_0_1@5862276097510448909"]["Communication Time Info"];
    let times = ["Transit", "Wait", "Synchronization", "Idle"].map(|it| times[format!("{it} Time(ms)")].to_string());
    assert_eq!(times, ["0.44308", "0.0342", "0.03336", "0.06648"]);
}

#[test]
fn level_0_has_operators_and_the_times_of_their_tasks() {
    let (scratch, capture) = copy_of("chip5-communication");
    for settings in files_in(&capture).iter().filter(|file| file.ends_with("sample.json")) {
        edit(settings, |text| *text = String::from_utf8_lossy(text).replace(r#""l1""#, r#""l0""#).into());
    }
    remove_files(&capture, "hccl_info");
    remove_files(&capture, "node_basic_info");
    scratch.convert(capture).expect(0);
    assert_eq!(
        scratch.row("SELECT name, op_type, duration_ns FROM comm_ops WHERE sequence = 4"),
        "hcom_allReduce__227_4_1,,662700"
    );
    assert_eq!(scratch.row("SELECT count(name), count(comm_op_id), count(size_bytes) FROM comm_tasks"), "15,15,0");
}

#[test]
fn a_damaged_record_costs_one_task_its_details() {
    let (scratch, capture) = copy_of("chip5-communication");
    edit(&find(&capture, "hccl_info.slice_0"), |bytes| bytes[4 * size_of::<HcclInfo>()] = 0);
    scratch.convert(&capture).expect(3).says("hccl_info");
    assert_eq!(scratch.row("SELECT count(comm_op_id), count(plane_id) FROM comm_tasks"), "15,14");

    remove_files(&capture, "hccl_info");
    scratch.run(["convert", "capture", "-o", "lake", "--force"]).expect(3).says("hccl_info: is missing");
    assert_eq!(scratch.row("SELECT count(*), sum(duration_ns) FROM comm_ops"), "5,2805300");
}

#[test]
fn a_lost_operator_does_not_renumber_the_others() {
    let (scratch, capture) = copy_of("chip5-communication");
    let second = "SELECT task_id FROM tasks JOIN comm_tasks USING (task_uid) WHERE comm_op_id = 1";
    let lost = Scratch::with(&capture).rows(second);
    lose_logs(&capture, "stars_soc.data.0.slice_0", |stream, task| stream == 6 && lost.contains(&task.to_string()));
    scratch.convert(capture).expect(3).says("stars_soc");
    assert_eq!(scratch.rows("SELECT sequence FROM comm_ops ORDER BY 1"), ["0", "2", "3", "4"]);
}

#[test]
fn a_lost_task_of_a_graph_shortens_only_its_own_run() {
    let (scratch, capture) = copy_of("graph-step-trace");
    let later_runs = "SELECT name, start_ns, end_ns FROM comm_ops WHERE sequence > 0 ORDER BY sequence";
    let healthy = Scratch::with(&capture).rows(later_runs);
    let mut first_run = 0..2;
    lose_logs(&capture, "stars_soc.data.4.slice_0", |stream, task| {
        (stream, task) == (69, 21) && first_run.next().is_some()
    });
    scratch.convert(capture).expect(3);
    assert_eq!(scratch.rows(later_runs), healthy);
    assert_eq!(scratch.row("SELECT count(*) FROM comm_tasks WHERE comm_op_id = 0"), "3");
}

#[test]
fn unreadable_metadata_costs_only_the_members() {
    let scratch = Scratch::new();
    let rank = scratch.copy(case("training-job").join("capture/node-a_20169_20260919234150141_ascend_pt"), "rank");
    edit(&rank.join("profiler_metadata.json"), |text| text.truncate(100));
    scratch.convert(rank).expect(3).says("profiler_metadata.json");
    assert_eq!(
        scratch.row("SELECT count(group_name), sum(group_size), count(member_rank_ids) FROM comm_groups"),
        "4,10,0"
    );
}

#[test]
fn garbage_in_any_field_converts_and_exports() {
    let mut random = fastrand::Rng::with_seed(3);
    for name in ["hccl-aicpu", "mc2"].repeat(3) {
        let (scratch, capture) = copy_of(name);
        let is_spoilt =
            |name: &str| name.ends_with("slice_0") && ["hccl_", "mc2_", "aicpu."].iter().any(|it| name.contains(it));
        for file in files_in(&capture).iter().filter(|file| is_spoilt(file.file_name().unwrap().to_str().unwrap())) {
            edit(file, |bytes| {
                for word in bytes.chunks_mut(4).filter(|_| random.u8(..16) == 0).collect::<Vec<_>>() {
                    word.fill(random.choice([0, 0x7F, 0x80, 0xFF]).unwrap());
                }
            });
        }
        assert!([0, 3].contains(&scratch.convert(capture).code));
        scratch.run(["export", "msprof", "lake", "-o", "out"]).expect(0);
        assert_eq!(scratch.row("SELECT count(*) FROM comm_tasks WHERE duration_ns < 0 OR size_bytes < 0"), "0");
    }
}
