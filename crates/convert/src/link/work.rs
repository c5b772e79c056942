//! Whose work each task and collective is: which operator's, and which step's.

use foldhash::HashMap;
use npulake_schemas::{CommOp, Step};

use super::Steps;
use crate::activity::collective::call_of;
use crate::activity::{Activity, Call, Id, OpKind, Task};

pub(super) fn link(activity: &mut Activity, steps: &Steps) {
    for index in 0..activity.comm_ops.len() {
        let operator = call_of(&activity.comm_ops[index]).and_then(|call| activity.operator_behind(call));
        if let Some(operator) = operator {
            let op = &mut activity.comm_ops[index];
            (op.torch_op_id, op.torch_op) = (Some(operator.into()), Some(activity.torch_ops[operator].name));
        }
    }
    if steps.is_empty() {
        return;
    }
    give_operators_steps(activity, steps);

    let mut tasks = std::mem::take(&mut activity.tasks);
    let mut comm_ops = std::mem::take(&mut activity.comm_ops);
    let runs = || tasks.iter().map(Run::of_task).chain(comm_ops.iter().map(Run::of_collective));
    let judge = Judge::new(activity, steps, runs);
    for task in &mut tasks {
        task.step = task.step.or_else(|| judge.step(&Run::of_task(task)));
    }
    for op in &mut comm_ops {
        op.step_id = op.step_id.or_else(|| judge.step(&Run::of_collective(op)).map(i64::from));
    }
    (activity.tasks, activity.comm_ops) = (tasks, comm_ops);
}

/// An operator is in the step in which it began, on whatever thread. What the queue's thread does
/// is in the step that enqueued it.
fn give_operators_steps(activity: &mut Activity, steps: &Steps) {
    let (ops, links) = (&activity.torch_ops, &mut activity.links.ops);
    for (index, op) in ops.iter().enumerate() {
        let dequeue = op.parent.filter(|&parent| ops[parent].kind == OpKind::Dequeue);
        links[index].step = match links[index].enqueue.or(dequeue) {
            Some(cause) => links[cause.index()].step,
            None => steps.at(None, op.start),
        };
    }
}

/// A task or a collective.
struct Run {
    device: i32,
    start: i64,
    end: i64,
    call: Option<Id<Call>>,
    submitted: Option<i64>,
    /// A graph's work is launched once, long before most of its runs.
    is_of_graph: bool,
}

impl Run {
    fn of_task(task: &Task) -> Self {
        let (device, submitted) = (task.device.into(), task.submitted.map(i64::from));
        Self { device, start: task.start, end: task.end, call: task.call, submitted, is_of_graph: task.model.is_some() }
    }

    fn of_collective(op: &CommOp) -> Self {
        let (device, start, end) = (op.device_id, op.start_ns, op.end_ns);
        Self { device, start, end, call: call_of(op), submitted: op.launch_ns, is_of_graph: op.model_id.is_some() }
    }
}

struct Judge<'a> {
    activity: &'a Activity,
    steps: &'a Steps,
    /// When the devices did the work that the host launched in each step.
    windows: Steps,
}

impl<'a> Judge<'a> {
    fn new<I: Iterator<Item = Run>>(activity: &'a Activity, steps: &'a Steps, runs: impl Fn() -> I) -> Self {
        let judge = Self { activity, steps, windows: Steps::new(Vec::new()) };
        if !steps.are_host_ranges() || runs().all(|run| judge.launching_step(&run).is_some()) {
            return judge;
        }
        let mut spans: HashMap<(Option<i32>, i64), (i64, i64)> = HashMap::default();
        for run in runs() {
            if let Some(Some(step)) = judge.launching_step(&run) {
                let span = spans.entry((Some(run.device), step.into())).or_insert((run.start, run.end));
                *span = (span.0.min(run.start), span.1.max(run.end));
            }
        }
        let window = |step: &Step| {
            let &(start_ns, end_ns) = spans.get(&(step.device_id, step.step_id))?;
            Some(Step { start_ns, end_ns, is_host_range: false, ..*step })
        };
        Self { windows: Steps::new(steps.iter().filter_map(window).collect()), ..judge }
    }

    fn step(&self, run: &Run) -> Option<u32> {
        let by_device_time = |steps: &Steps| steps.at(Some(run.device), run.start);
        self.launching_step(run).unwrap_or_else(|| by_device_time(&self.windows).or_else(|| by_device_time(self.steps)))
    }

    /// The step, if any, in which the host asked for a run. `None` if that cannot tell its step.
    fn launching_step(&self, run: &Run) -> Option<Option<u32>> {
        if run.is_of_graph || !self.steps.are_host_ranges() {
            return None;
        }
        let Activity { calls, torch_ops, links, .. } = self.activity;
        let around = run.call.and_then(|call| links.op_around(call));
        if let Some(dequeue) = around.filter(|&op| torch_ops[op].kind == OpKind::Dequeue) {
            return Some(links.ops[dequeue.index()].step);
        }
        let launched = run.call.and_then(|call| calls.get(call.index())).map(|call| call.start).or(run.submitted)?;
        Some(self.steps.at(Some(run.device), launched))
    }
}
