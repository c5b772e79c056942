//! `export trace`, decoded and compared with the lake.

mod decode;

use std::collections::{HashMap, HashSet};
use std::{fs, io};

use flate2::read::GzDecoder;

use self::decode::{Slice, Trace, decode};
use crate::harness::{Scratch, case, real};

fn job() -> Scratch {
    Scratch::with(case("training-job").join("capture"))
}

fn export(scratch: &Scratch, options: &[&str]) -> Trace {
    scratch.run(["export", "trace", "lake", "-o", "t.pftrace"].iter().chain(options)).expect(0);
    decode(&fs::read(scratch.path("t.pftrace")).unwrap())
}

fn in_folder<'a>(trace: &'a Trace, folder: &str) -> impl Iterator<Item = &'a Slice> {
    trace.slices.iter().filter(move |slice| slice.path[1].ends_with(folder))
}

/// Compares a folder's slices with a table's rows on the common clock, and in one more column.
#[track_caller]
fn assert_shows(scratch: &Scratch, trace: &Trace, folder: &str, rows: &str, column: &str, of: fn(&Slice) -> String) {
    let mut expected = scratch.rows(&format!(
        "SELECT 'Rank ' || shown.rank_id, start_ns - offset_ns, end_ns - offset_ns, {column}
         FROM ({rows}) AS shown JOIN clock_offsets USING (rank_id)"
    ));
    let line = |it: &Slice| format!("{},{},{},{}", it.path[0], it.start_ns, it.end_ns, of(it));
    let mut shown: Vec<_> = in_folder(trace, folder).map(line).collect();
    expected.sort();
    shown.sort();
    assert!(!shown.is_empty() && shown.len() == expected.len(), "{folder}: {} of {}", shown.len(), expected.len());
    assert_eq!(shown.iter().zip(&expected).find(|(a, b)| a != b), None, "{folder}");
}

#[test]
fn times_are_exact_and_aligned_and_calls_nest() {
    let scratch = job();
    let trace = export(&scratch, &[]);
    assert_ne!(scratch.row("SELECT max(abs(offset_ns)) FROM clock_offsets"), "0");
    let depth = |it: &Slice| it.depth.to_string();
    assert_shows(&scratch, &trace, "Python", "SELECT * FROM python_calls", "depth", depth);
    assert_shows(&scratch, &trace, "CANN", "SELECT * FROM api_calls", "depth", depth);
    let name = |it: &Slice| it.name.clone();
    assert_shows(&scratch, &trace, "PyTorch", "SELECT * FROM torch_ops WHERE kind <> 'dequeue'", "name", name);
    assert_shows(&scratch, &trace, "Task queue", "SELECT * FROM torch_ops WHERE kind = 'dequeue'", "name", name);
    assert_shows(&scratch, &trace, "Steps", "SELECT * FROM steps", "'Step ' || step_id", name);
    assert_shows(&scratch, &trace, "streams", "SELECT * FROM tasks", "task_uid", |it| it.args["task_uid"].clone());
    let both = "SELECT rank_id, start_ns, end_ns, name FROM comm_ops UNION ALL SELECT rank_id, start_ns, end_ns, name FROM comm_tasks";
    assert_shows(&scratch, &trace, "communication", both, "name", name);

    let live = &trace.counters[&["Rank 0", "NPU 0 memory", "torch PTA allocated_bytes"].map(String::from)[..]];
    assert_eq!(
        live.iter().map(|(_, bytes)| *bytes as i64).max().unwrap().to_string(),
        scratch.row("SELECT max(allocated_bytes) FROM memory_events WHERE rank_id = 0 AND pool = 'PTA'")
    );
}

#[test]
fn arrows_lead_from_python_to_every_kernel() {
    let scratch = job();
    let trace = export(&scratch, &["--rank=2"]);
    let causes: HashMap<_, _> = trace.flows.iter().map(|&(tail, head)| (head, tail)).collect();
    assert_eq!(causes.len(), trace.flows.len(), "a slice has one cause");
    let chain =
        |task: usize| std::iter::successors(Some(task), |it| causes.get(it).copied()).map(|it| &trace.slices[it]);
    let tasks = trace.slices.iter().enumerate().filter_map(|(index, it)| Some((it.args.get("task_uid")?, index)));
    let tasks: HashMap<_, _> = tasks.collect();

    let kernels = scratch.rows(
        "SELECT task_uid, launch_ns - offset_ns, torch_op FROM kernels JOIN clock_offsets USING (rank_id)
         WHERE kernels.rank_id = 2 AND torch_op IS NOT NULL",
    );
    let mut routes = HashSet::new();
    for kernel in &kernels {
        let chain: Vec<_> = chain(tasks[&kernel.split(',').next().unwrap().to_owned()]).collect();
        let operator = chain.iter().find(|it| it.path[1] == "PyTorch").unwrap();
        assert_eq!(*kernel, format!("{},{},{}", chain[0].args["task_uid"], chain[1].start_ns, operator.name));
        routes.insert(chain[1..].iter().map(|it| it.path[1].as_str()).collect::<Vec<_>>());
    }
    assert!(routes.contains(&vec!["CANN", "Task queue", "PyTorch", "Python"]), "{routes:?}");
}

#[test]
fn a_real_kernel_that_seems_to_precede_its_launch_keeps_its_arrow() {
    let Some(capture) = real("captures/910b-qwen") else { return };
    let scratch = Scratch::with(capture);
    let trace = export(&scratch, &[]);
    let backwards = trace.flows.iter().filter(|&&(tail, _)| trace.slices[tail].path[1].ends_with("streams")).count();
    assert!(backwards > 0);
    assert_eq!(trace.flows.len().to_string(), scratch.row("SELECT count(call_id) FROM tasks"));
}

#[test]
fn it_is_a_fifth_of_the_vendor_s_json_which_has_no_framework_events() {
    let scratch = job();
    export(&scratch, &["--rank=3"]);
    let json = fs::File::open(case("training-job").join("expected/rank_3/msprof.json.gz")).unwrap();
    let json_bytes = io::copy(&mut GzDecoder::new(json), &mut io::sink()).unwrap();
    assert!(scratch.path("t.pftrace").metadata().unwrap().len() * 5 < json_bytes);
}

#[test]
fn ranks_steps_and_times_can_be_chosen() {
    let scratch = job();
    let step = scratch.row("SELECT min(step_id) + 1 FROM steps");
    let trace = export(&scratch, &["--rank=1,3", "--step", &step]);
    let ranks: HashSet<_> = trace.slices.iter().map(|it| it.path[0].as_str()).collect();
    assert_eq!(ranks, ["Rank 1", "Rank 3"].into());
    let of_step = in_folder(&trace, "streams").filter(|it| it.args.get("step_id") == Some(&step)).count();
    assert_eq!(
        of_step.to_string(),
        scratch.row(&format!("SELECT count(*) FROM tasks WHERE rank_id IN (1, 3) AND step_id = {step}"))
    );
    assert!(in_folder(&trace, "streams").count() < 2 * of_step);

    let middle = in_folder(&trace, "streams").nth(of_step / 4).unwrap().start_ns;
    let (from, to) = (middle, middle + 5_000_000);
    let start = scratch.row("SELECT min(start_ns - offset_ns) FROM captures JOIN clock_offsets USING (rank_id)");
    let trace =
        export(&scratch, &[&format!("--from={from}"), &format!("--to={}ns", to - start.parse::<i64>().unwrap())]);
    let tasks = format!(
        "SELECT t.* FROM tasks t JOIN clock_offsets USING (rank_id) WHERE end_ns - offset_ns > {from} AND start_ns - offset_ns < {to}"
    );
    assert_shows(&scratch, &trace, "streams", &tasks, "task_uid", |it| it.args["task_uid"].clone());
    let frequency = trace.counters.iter().find(|(path, _)| path[2].ends_with("frequency_mhz")).unwrap().1;
    assert_eq!(frequency[0].0, from, "the value in force opens the window");

    let fails = |option: &str| scratch.run(["export", "trace", "lake", "-o", "no.pftrace", option]);
    fails("--step=999").expect(1).says("no capture has step 999");
    fails("--from=9999s").expect(1).says("no events");
    fails("--from=15").expect(2).says("such as 1.5s");
    assert!(!scratch.path("no.pftrace").exists());
}

#[test]
fn slices_that_only_overlap_get_lanes() {
    let scratch = Scratch::new();
    // The second starts within the first and outlasts it. The fourth starts with the third and holds it.
    let spans = [(0, 10), (5, 15), (20, 22), (20, 30)];
    let rows = spans.iter().enumerate().map(|(id, (start, end))| {
        format!("0,{id},2,k{id},Add,AI_CORE,{}.000,{}.000\n", 1_767_225_600_000_000_i64 + start, end - start)
    });
    let header = "Device_id,Task ID,Stream ID,Op Name,OP Type,Task Type,Task Start Time(us),Task Duration(us)\n";
    fs::create_dir(scratch.path("in")).unwrap();
    fs::write(scratch.path("in/op_summary.csv"), header.to_owned() + &rows.collect::<String>()).unwrap();
    scratch.convert(scratch.path("in")).expect(0);

    let trace = export(&scratch, &[]);
    let shown = in_folder(&trace, "streams")
        .map(|it| (it.name.as_str(), it.end_ns - it.start_ns, it.depth, it.is_in_first_lane));
    assert_eq!(
        shown.collect::<Vec<_>>(),
        [("k0", 10_000, 0, true), ("k1", 10_000, 0, false), ("k3", 10_000, 0, true), ("k2", 2_000, 1, true)]
    );
}
