use std::collections::BTreeSet;
use std::num::NonZeroI64;

use npulake_format::host::Level;
use npulake_schemas::{CommOp, IdleGap, Marker, Step, StepTime, Texts};
use proptest::prelude::*;

use super::*;
use crate::activity::{Call, Id, Links, OpKind, OpLinks, Operator, PythonCall, PythonKind, Task, TorchOp};

const US: i64 = 1000;
const MAIN: u32 = 1;
const WORKER: u32 = 2;

/// A capture of one device. Its times are given in microseconds.
#[derive(Default)]
struct Scene {
    activity: Activity,
    texts: Texts,
}

impl Scene {
    fn task(&mut self, time: Interval, runtime_type: &str) -> &mut Task {
        let runtime_type = Some(self.texts.intern(runtime_type));
        let task = Task { start: time.start * US, end: time.end * US, runtime_type, ..Task::default() };
        self.activity.tasks.push_mut(task)
    }

    fn kernel(&mut self, time: Interval, name: &str, step: Option<u32>) -> &mut Task {
        let operator = Operator { name: Some(self.texts.intern(name)), ..Operator::default() };
        let operator = Some(Id::push(&mut self.activity.operators, operator));
        let task = self.task(time, "KERNEL_AICORE");
        (task.operator, task.step) = (operator, step);
        task
    }

    fn comm_op(&mut self, time: Interval, name: &str, step: Option<u32>) {
        let (name, step_id) = (self.texts.intern(name), step.map(i64::from));
        let (start_ns, end_ns) = (time.start * US, time.end * US);
        self.activity.comm_ops.push(CommOp {
            start_ns,
            end_ns,
            name,
            op_type: Some(name),
            step_id,
            ..CommOp::default()
        });
    }

    fn step(&mut self, step_id: i64, start: i64) {
        self.activity.steps.push(Step { device_id: Some(0), step_id, start_ns: start * US, ..Step::default() });
    }

    fn call(&mut self, time: Interval, thread: u32, name: &str) -> Id<Call> {
        let call = Call::new(time.start * US, time.end * US, thread, Level::NODE, self.texts.intern(name));
        Id::push(&mut self.activity.calls, call)
    }

    fn op(&mut self, time: Interval, kind: OpKind, name: &str) {
        let (thread, name) = (if kind == OpKind::Dequeue { WORKER } else { MAIN }, self.texts.intern(name));
        let op = TorchOp { start: time.start * US, end: time.end * US, thread, kind, name, ..TorchOp::default() };
        self.activity.torch_ops.push(op);
    }

    fn python(&mut self, time: Interval, kind: PythonKind, name: &str) {
        let (start, end, name) = (time.start * US, time.end * US, self.texts.intern(name));
        self.activity.python_calls.push(PythonCall { start, end, thread: MAIN, kind, name, ..PythonCall::default() });
    }

    fn marker(&mut self, time: Interval, name: &str) {
        let (start_ns, end_ns, name) = (time.start * US, time.end * US, self.texts.intern(name));
        let (duration_ns, thread_id) = (end_ns - start_ns, Some(MAIN.into()));
        self.activity.markers.push(Marker { start_ns, end_ns, duration_ns, name, thread_id, ..Marker::default() });
    }

    /// A gap in 100..1000, ended by a kernel that was queued and submitted at the given times.
    fn with_gap(queued: i64, submitted: i64) -> Self {
        let mut scene = Self::default();
        scene.op(0..2000, OpKind::Operator, "ProfilerStep#1");
        scene.python(1..1999, PythonKind::Python, "train.py(1): main");
        scene.op(queued - 1..queued, OpKind::Enqueue, "aclnnAdd");
        scene.op(submitted - 2..submitted + 1, OpKind::Dequeue, "aclnnAdd");
        let launch = scene.call(submitted - 1..submitted, WORKER, "launch");
        let enqueue = Some(Id::new(1));
        let ops = vec![OpLinks::default(), OpLinks::default(), OpLinks { enqueue, ..OpLinks::default() }];
        scene.activity.links = Links { ops, calls: vec![Some(Id::new(2))] };
        scene.kernel(10..100, "before", None).submitted = NonZeroI64::new(5 * US);
        scene.kernel(1000..1100, "after", None).call = Some(launch);
        scene
    }

    fn timeline(&mut self) -> Timeline {
        self.activity.tasks.sort_by_key(|task| task.start);
        Timeline::all(&self.activity, &self.texts).remove(0)
    }

    fn step_times(&mut self) -> Vec<StepTime> {
        let timeline = self.timeline();
        step_times::rows(&self.activity, &timeline, &windows::cut(&timeline.work))
    }

    /// Each step with its window, and whether it is partial.
    fn windows(&mut self) -> Vec<(Option<i64>, Interval, bool)> {
        self.step_times().iter().map(|row| (row.step_id, row.start_ns / US..row.end_ns / US, row.is_partial)).collect()
    }

    fn gap(&mut self) -> IdleGap {
        let timeline = self.timeline();
        let frames = Frame::during(&std::iter::once(i64::MIN..i64::MAX).collect(), &self.activity, &self.texts);
        let causes = Causes::new(&self.activity, &frames);
        gaps::rows(&self.activity, &timeline, &windows::cut(&timeline.work), &causes).into_iter().exactly_one().unwrap()
    }

    fn blame(&mut self) -> (&str, &str) {
        let gap = self.gap();
        (gap.cause, &self.texts[gap.call.unwrap_or_default()])
    }
}

/// Steps 1 to 3, each of five kernels in `100 * step..100 * step + 50`.
fn three_steps() -> Scene {
    let mut scene = Scene::default();
    for step in 1..=3 {
        scene.step(step, step * 100 - 7);
        for start in (step * 100..).step_by(10).take(5) {
            scene.kernel(start..start + 10, "k", Some(step as u32));
        }
    }
    scene
}

#[test]
fn idle_time_goes_to_the_step_that_it_delays_and_other_tasks_open_no_window() {
    let mut scene = three_steps();
    scene.task(0..1, "TASK_TIMEOUT_SET");
    scene.task(50..900, "PROFILER_TRACE_EX").step = Some(1);
    scene.task(145..160, "MEMCPY_ASYNC");
    assert_eq!(scene.windows(), [(Some(1), 100..150, false), (Some(2), 150..250, false), (Some(3), 250..350, false)]);
    let second = &scene.step_times()[1];
    assert_eq!((second.free_ns, second.exposed_copy_ns, second.preparing_ns), (50 * US, 10 * US, Some(7 * US)));
}

#[test]
fn work_far_from_its_step_moves_no_boundary() {
    let mut scene = three_steps();
    scene.kernel(115..116, "early", Some(3));
    scene.kernel(335..336, "late", Some(1));
    scene.comm_op(215..240, "hcom_receive_", Some(3));
    scene.kernel(225..226, "of no step", None);
    let windows = scene.windows().into_iter().map(|(_, time, _)| time);
    assert_eq!(windows.collect_vec(), [100..150, 150..250, 250..350]);
}

#[test]
fn partial_steps_are_flagged() {
    let mut scene = three_steps();
    scene.kernel(20..30, "warm-up", None);
    scene.step(4, 390);
    scene.kernel(400..410, "cut short", Some(4));
    scene.step(5, 490);
    let partial = scene.windows().into_iter().filter(|(.., is_partial)| *is_partial);
    assert_eq!(partial.collect_vec(), [(None, 20..30, true), (Some(4), 350..410, true), (Some(5), 490..490, true)]);
}

#[test]
fn communication_is_exposed_where_no_kernel_runs() {
    let mut scene = Scene::default();
    scene.kernel(0..10, "Add", None);
    scene.kernel(8..20, "aclnnMoeDistributeDispatchV2", None);
    scene.comm_op(15..30, "hcom_allReduce_", None);
    scene.comm_op(25..35, "hcom_allReduce_", None);
    scene.comm_op(18..40, "hcom_batchSendRecv_", None);
    let timeline = scene.timeline();
    let rows = communication::rows(&scene.activity, &timeline, &windows::cut(&timeline.work));
    let rows = rows.iter().map(|row| (row.kind, row.op_count, row.communication_ns / US, row.exposed_ns / US));
    assert_eq!(
        rows.collect_vec(),
        [("fused_kernel", 1, 12, 10), ("collective", 2, 20, 15), ("point_to_point", 1, 22, 20)]
    );
    let step = &scene.step_times()[0];
    assert_eq!([step.fused_ns, step.receive_ns, step.bubble_ns], [12 * US, 22 * US, 20 * US]);
}

#[test]
fn a_late_host_is_blamed_on_the_innermost_call_that_fills_half_the_wait() {
    let mut scene = Scene::with_gap(900, 950);
    let gap = scene.gap();
    assert_eq!([gap.host_ns, gap.queue_ns, gap.device_ns], [800, 50, 50].map(|us| Some(us * US)));
    assert_eq!(scene.step_times()[0].host_wait_ns, 850 * US);

    scene.python(450..550, PythonKind::Python, "log.py(2): too_short");
    scene.marker(300..5000, "a range that straddles the calls");
    assert_eq!(scene.blame(), ("python", "train.py(1): main"));
    scene.op(200..800, OpKind::Operator, "aten::nonzero");
    assert_eq!(scene.blame(), ("framework", "aten::nonzero"));
    scene.call(50..105, MAIN, "aclrtSynchronizeStream");
    assert_eq!(scene.blame(), ("synchronization", "aclrtSynchronizeStream"));
    scene.call(210..790, MAIN, "aclrtMalloc");
    scene.call(220..780, MAIN, "DevMalloc");
    assert_eq!(scene.blame(), ("cann", "aclrtMalloc"));
    scene.op(150..850, OpKind::Operator, "enumerate(DataLoader)#_SingleProcessDataLoaderIter.__next__");
    assert_eq!(scene.blame(), ("data_loading", "enumerate(DataLoader)#_SingleProcessDataLoaderIter.__next__"));
    scene.python(300..750, PythonKind::GarbageCollection, "GC");
    assert_eq!(scene.blame().0, "garbage_collection");
    assert_eq!(scene.gap().python_frame, Some(scene.texts.intern("train.py(1): main")));
}

#[test]
fn work_that_was_queued_in_time_is_blamed_on_the_queues_thread() {
    let mut scene = Scene::with_gap(50, 950);
    assert_eq!(scene.blame(), ("queue", "aclnnAdd"));
    scene.call(90..900, WORKER, "aclopCompileAndExecute");
    assert_eq!(scene.blame(), ("cann", "aclopCompileAndExecute"));
}

#[test]
fn work_that_was_submitted_in_time_is_blamed_on_the_device_or_on_what_set_it_off() {
    let mut scene = Scene::with_gap(50, 60);
    scene.task(101..999, "EVENT_WAIT");
    assert_eq!(scene.blame(), ("device", "EVENT_WAIT"));
    scene.task(200..900, "MEMCPY_ASYNC");
    assert_eq!(scene.blame(), ("copy", "MEMCPY_ASYNC"));
    scene.task(990..995, "MODEL_EXECUTE").submitted = NonZeroI64::new(980 * US);
    assert_eq!(scene.blame(), ("python", "train.py(1): main"));
}

#[test]
fn a_cause_is_only_as_exact_as_the_capture() {
    let mut scene = Scene::with_gap(900, 950);
    (scene.activity.torch_ops, scene.activity.python_calls, scene.activity.links) = Default::default();
    assert_eq!(scene.blame(), ("host", ""));
    scene.activity.tasks.iter_mut().for_each(|task| task.call = None);
    assert_eq!(scene.blame(), ("unknown", ""));
}

#[test]
fn a_range_has_the_work_that_was_queued_in_it() {
    let mut scene = Scene::with_gap(50, 950);
    scene.marker(40..60, "around the enqueue");
    scene.marker(900..1200, "around the launch and the kernel");
    scene.marker(45..45, "a mark");
    let timelines = [scene.timeline()];
    let rows = marker_work::rows(&scene.activity, &timelines);
    let rows = rows.iter().map(|row| (row.device_id, row.kernel_count, row.kernel_ns / US));
    assert_eq!(rows.collect_vec(), [(Some(0), 1, 100), (None, 0, 0)]);
}

proptest! {
    #[test]
    fn steps_share_out_every_instant_once(
        work in prop::collection::vec((0..200i64, 1..20i64, any::<bool>(), prop::option::of(0..4u32)), 1..30),
    ) {
        let mut scene = Scene::default();
        let (mut computing, mut communication) = (BTreeSet::new(), BTreeSet::new());
        for &(start, length, is_kernel, step) in &work {
            if is_kernel {
                scene.kernel(start..start + length, "k", step);
                computing.extend(start..start + length);
            } else {
                scene.comm_op(start..start + length, "c", step);
                communication.extend(start..start + length);
            }
        }
        let (rows, busy) = (scene.step_times(), &computing | &communication);
        prop_assert_eq!(rows[0].start_ns / US, *busy.first().unwrap());
        prop_assert_eq!(rows[rows.len() - 1].end_ns / US - 1, *busy.last().unwrap());
        prop_assert!(rows.windows(2).all(|pair| pair[0].end_ns == pair[1].start_ns));
        prop_assert_eq!(rows.iter().filter_map(|row| row.step_id).count(), work.iter().filter_map(|it| it.3).unique().count());
        for row in rows {
            let time = |set: &BTreeSet<i64>| set.range(row.start_ns / US..row.end_ns / US).count() as i64 * US;
            prop_assert_eq!(
                [row.computing_ns, row.communication_ns, row.exposed_communication_ns, row.free_ns],
                [time(&computing), time(&communication), time(&(&communication - &computing)), row.duration_ns - time(&busy)]
            );
        }
    }
}
