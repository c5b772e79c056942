use std::io;

use npulake_format::host::Level;
use npulake_schemas::{Batch, CommOp, Iteration, Marker, MemoryEvent, Sink, Step, Table};
use proptest::prelude::*;

use super::sweep::Sweep;
use super::*;
use crate::activity::{Call, Id, OpKind, Operator, PythonCall, PythonKind, Task, TorchOp, sort_calls};

const MAIN: u32 = 1;
const QUEUE: u32 = 2;
const BACKWARD: u32 = 3;

struct Nowhere;

impl Sink for Nowhere {
    fn write(&self, _: &'static Table, _: usize, _: &(dyn Fn(usize) -> Batch + Sync)) -> io::Result<()> {
        Ok(())
    }
}

struct Scene {
    activity: Activity,
    out: Output<'static>,
}

impl Scene {
    fn new() -> Self {
        Self { activity: Activity::default(), out: Output::new(&Nowhere) }
    }

    fn op(&mut self, name: &str, thread: u32, start: i64, end: i64) -> &mut TorchOp {
        let op = TorchOp { start, end, thread, name: self.out.texts.intern(name), ..TorchOp::default() };
        self.activity.torch_ops.push_mut(op)
    }

    /// A task that `thread` enqueues at `enqueued`, and the queue launches during 10 ns.
    fn visit(&mut self, thread: u32, enqueued: i64, dequeued: i64) {
        for (kind, thread, start, end) in
            [(OpKind::Dequeue, QUEUE, dequeued, dequeued + 10), (OpKind::Enqueue, thread, enqueued, enqueued + 1)]
        {
            let op = self.op("task", thread, start, end);
            (op.kind, op.correlation) = (kind, Some(enqueued));
        }
    }

    /// Calls must be added in the order of time.
    fn call(&mut self, thread: u32, start: i64) -> Id<Call> {
        Id::push(&mut self.activity.calls, Call::new(start, start + 1, thread, Level::NODE, Default::default()))
    }

    fn task(&mut self, call: Option<Id<Call>>, start: i64) -> &mut Task {
        self.activity.tasks.push_mut(Task { start, end: start + 5, call, ..Task::default() })
    }

    fn step(&mut self, source: &'static str, step_id: i64, start_ns: i64, end_ns: i64) {
        let is_host_range = source == "profiler_step";
        let device_id = (!is_host_range).then_some(0);
        self.activity.steps.push(Step { device_id, step_id, source, start_ns, end_ns, is_host_range });
    }

    fn iteration(&mut self, device_id: i32, model_id: i64, iteration_id: i64, start_ns: i64, end_ns: i64) {
        let iteration = Iteration { device_id, model_id, iteration_id, start_ns, end_ns, ..Iteration::default() };
        self.activity.iterations.push(iteration);
    }

    fn memory(&mut self, event: &'static str, address: i64, time_ns: i64) -> &mut MemoryEvent {
        let event = MemoryEvent { source: "torch", event, address: Some(address), time_ns, ..MemoryEvent::default() };
        self.activity.memory_events.push_mut(event)
    }

    fn link(&mut self, rule: Option<&str>) {
        sort_calls(&mut self.activity.calls);
        link(&mut self.activity, rule.map(|rule| rule.parse().unwrap()).as_ref(), &self.out);
    }

    fn task_steps(&self) -> Vec<Option<u32>> {
        self.activity.tasks.iter().map(|task| task.step).collect()
    }

    fn steps(&self) -> Vec<(i64, i64, i64)> {
        self.activity.steps.iter().map(|step| (step.step_id, step.start_ns, step.end_ns)).collect()
    }
}

#[test]
fn queue_delay_does_not_move_work_to_the_next_step() {
    let mut scene = Scene::new();
    scene.op("ProfilerStep#8", MAIN, 100, 200);
    scene.op("MulBackward", BACKWARD, 60, 70);
    scene.op("ProfilerStep#7", MAIN, 0, 100);
    scene.visit(BACKWARD, 65, 120);
    let call = scene.call(QUEUE, 125);
    scene.task(Some(call), 150);
    scene.activity.comm_ops.push(CommOp { call_id: Some(call.into()), start_ns: 160, ..CommOp::default() });
    scene.link(None);

    assert_eq!(scene.task_steps(), [Some(7)]);
    let collective = &scene.activity.comm_ops[0];
    assert_eq!((collective.step_id, &scene.out.texts[collective.torch_op.unwrap()]), (Some(7), "MulBackward"));
}

#[test]
fn without_a_queue_the_launch_gives_operator_and_step() {
    let mut scene = Scene::new();
    scene.step("profiler_step", 1, 0, 100);
    scene.iteration(0, 1, 9, 0, 500);
    scene.op("aten::add", MAIN, 10, 20);
    let calls = [scene.call(MAIN, 15), scene.call(MAIN, 50), scene.call(MAIN, 101)];
    for (call, device) in calls.into_iter().zip([0, 4, 0]) {
        scene.task(Some(call), 300).device = device;
    }
    scene.link(None);

    assert_eq!(scene.task_steps(), [Some(1), Some(1), None]);
    assert_eq!(calls.map(|call| scene.activity.operator_behind(call)), [Some(Id::new(0)), None, None]);
    let rows: Vec<_> = scene.activity.steps.iter().map(|step| (step.device_id, step.step_id)).collect();
    assert_eq!(rows, [(Some(0), 1), (Some(4), 1)]);
}

#[test]
fn a_replayed_task_belongs_to_the_step_that_the_device_is_in() {
    let mut scene = Scene::new();
    scene.step("profiler_step", 1, 0, 100);
    scene.step("profiler_step", 2, 100, 200);
    let [captured, first, second] = [-50, 10, 110].map(|time| scene.call(MAIN, time));
    for (execute, start) in [(first, 120), (second, 220)] {
        scene.task(Some(execute), start).end = start + 50;
        scene.task(Some(captured), start + 10).model = Some(1);
    }
    scene.link(None);
    assert_eq!(scene.task_steps(), [1, 1, 2, 2].map(Some));
}

#[test]
fn user_steps_beat_iterations_and_go_by_device_time() {
    let mut scene = Scene::new();
    scene.iteration(0, 1, 1, 0, 500);
    scene.step("user_step", 5, 0, 100);
    scene.step("user_step", 6, 100, 200);
    let call = scene.call(MAIN, 10);
    for start in [50, 100, 300] {
        scene.task(Some(call), start);
    }
    scene.link(None);
    assert_eq!(scene.task_steps(), [Some(5), Some(6), None]);
}

#[test]
fn each_device_s_steps_are_the_iterations_of_the_graph_that_it_ran_most() {
    let mut scene = Scene::new();
    for (device, model, id, start) in [(0, 1, 1, 0), (0, 2, 1, 10), (0, 2, 2, 20), (1, 7, 1, 12)] {
        scene.iteration(device, model, id, start, start + 5);
    }
    scene.link(None);
    assert_eq!(scene.steps(), [(1, 10, 15), (2, 20, 25), (1, 12, 17)]);
}

#[test]
fn a_rule_makes_steps_of_ranges_marks_or_kernels() {
    let steps_from = |rule| {
        let mut scene = Scene::new();
        scene.step("user_step", 5, 0, 100);
        for (name, start_ns, end_ns) in [("go", 30, 30), ("go", 10, 10), ("run", 0, 20), ("run", 5, 8), ("run", 40, 50)]
        {
            let name = scene.out.texts.intern(name);
            scene.activity.markers.push(Marker { name, start_ns, end_ns, ..Marker::default() });
        }
        scene.op("decode", MAIN, 1, 2);
        for (name, start) in [("Add", 11), ("ArgMax", 22), ("ArgMax", 55)] {
            let operator = Operator { name: Some(scene.out.texts.intern(name)), ..Operator::default() };
            scene.task(None, start).operator = Some(Id::push(&mut scene.activity.operators, operator));
        }
        scene.link(Some(rule));
        scene.steps()
    };
    assert_eq!(steps_from("marker:^go$"), [(1, 10, 30), (2, 30, 60)]);
    assert_eq!(steps_from("marker:run"), [(1, 0, 20), (2, 40, 50)]);
    assert_eq!(steps_from("marker:decode"), [(1, 1, 2)]);
    assert_eq!(steps_from("kernel:Max"), [(1, 22, 55), (2, 55, 60)]);
    assert_eq!(steps_from("kernel:go"), []);
}

#[test]
fn a_workspace_is_charged_to_the_operator_and_frame_that_enqueued() {
    let mut scene = Scene::new();
    scene.op("aten::mm", MAIN, 10, 30);
    scene.op("aclnnMm", MAIN, 15, 25);
    scene.op("malloc_workspace", QUEUE, 52, 56);
    scene.visit(MAIN, 20, 50);
    for (kind, name, start) in [(PythonKind::C, "<built-in mm>", 9), (PythonKind::Python, "model.py(3): forward", 5)] {
        let name = scene.out.texts.intern(name);
        scene.activity.python_calls.push(PythonCall { start, end: 31, thread: MAIN, kind, name, ..Default::default() });
    }
    scene.memory("alloc", 64, 54).thread_id = Some(QUEUE.into());
    scene.memory("free", 64, 90);
    scene.link(None);

    for event in &scene.activity.memory_events {
        let names = [event.name, event.python_frame].map(|text| &scene.out.texts[text.unwrap()]);
        assert_eq!(names, ["aten::mm", "model.py(3): forward"]);
    }
}

#[test]
fn releases_pair_within_their_pool_and_a_source_s_pairs_are_kept() {
    let mut scene = Scene::new();
    scene.memory("free", 64, 40);
    scene.memory("free", 64, 30).device_id = Some(1);
    scene.memory("alloc", 64, 20);
    scene.memory("free", 64, 10);
    let (source, freed_ns, free_event_id) = ("ge_log", Some(35), Some(1));
    scene.activity.memory_events.extend([
        MemoryEvent { source, event: "alloc", time_ns: 5, freed_ns, free_event_id, ..Default::default() },
        MemoryEvent { source, event: "free", time_ns: 35, event_id: 1, ..Default::default() },
    ]);
    scene.link(None);

    let events = scene.activity.memory_events.iter();
    let pairs: Vec<_> = events.filter_map(|it| Some((it.event_id, it.freed_ns?, it.free_event_id?))).collect();
    assert_eq!(pairs, [(0, 35, 4), (2, 40, 5)]);
}

proptest! {
    #[test]
    fn a_sweep_finds_what_a_search_finds(mut spans in prop::collection::vec((0..3u32, 0..60i64, 0..20i64), 0..40), stride in 1..9usize) {
        spans.sort_by_key(|&(_, start, length)| (start, -length));
        let op = |(thread, start, length)| TorchOp { thread, start, end: start + length, ..TorchOp::default() };
        let ops: Vec<_> = spans.into_iter().map(op).collect();
        let mut sweep = Sweep::new(&ops);
        for time in (0..80).step_by(stride) {
            let thread = time as u32 % 3;
            let holds = |&index: &usize| ops[index].thread == thread && (ops[index].start..=ops[index].end).contains(&time);
            let found: Vec<_> = sweep.around(thread, time).map(|(id, _)| id.index()).collect();
            prop_assert_eq!(found, (0..ops.len()).rev().filter(holds).collect::<Vec<_>>());
        }
    }
}
