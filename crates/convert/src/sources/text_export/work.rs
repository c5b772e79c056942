//! What the devices did, gathered from several files that each tell a part of it.

use std::collections::BTreeMap;

use foldhash::HashMap;
use npulake_schemas::{CommOp, CommTask, Step, Text, Texts};

use crate::activity::{Activity, Id, Operator, Task};
use crate::sources::exported::{Description, Measurements, Operators, sort_tasks, step_run_by};
use crate::sources::times::SPREADSHEET_STEP_NS;

/// How far two files' times of one task may differ: a spreadsheet rounds them to this.
const SAME_TIME_NS: i64 = SPREADSHEET_STEP_NS;
/// How many tasks within [`SAME_TIME_NS`] are compared.
const MAX_CANDIDATES: usize = 512;
/// The kinds of core that an operator can ask for.
const CORES: [&str; 9] =
    ["AI_CORE", "AI_VECTOR_CORE", "AI_CPU", "MIX_AIC", "MIX_AIV", "DSA_SQE", "DVPP", "HCCL", "COMMUNICATION"];

#[derive(Debug, Default)]
pub(super) struct Work {
    /// Its tasks are by start.
    pub activity: Activity,
    pub operators: Operators,
    pub measurements: Measurements,
    /// The steps of communication operators, each with the task that it says ran it.
    pub transfers: Vec<(CommTask, Task)>,
}

impl Work {
    /// Completes a task from its name and a kind that may be its operator's, the runtime's or the
    /// hardware's, as the timeline and `task_time` print whichever is known.
    pub fn classify(&mut self, task: Task, name: Option<Text>, kind: Option<Text>, texts: &Texts) -> Task {
        let mut kernel = |core_type| {
            let is_named = name.is_some() && name != kind;
            is_named.then(|| self.operators.add(Description { name, core_type, ..Description::default() }, texts))
        };
        match kind.map_or("", |kind| &texts[kind]) {
            word if CORES.contains(&word) => match kernel(kind) {
                None => Task { hardware_type: kind, ..task },
                operator => Task { operator, ..task },
            },
            word if word.is_empty() || word.starts_with("KERNEL_") || word == "STARS_COMMON" => {
                Task { operator: kernel(None), runtime_type: kind, ..task }
            }
            word if word.ends_with("_SQE") || task.key.context().is_some() => {
                Task { hardware_type: kind, runtime_type: name.filter(|_| name != kind), ..task }
            }
            _ => Task { runtime_type: kind, ..task },
        }
    }

    /// Adds tasks from a poorer list. Those that are known already `complete` the known ones.
    pub fn merge_tasks(&mut self, listed: Vec<Task>, complete: impl Fn(&mut Task, Task)) {
        let mut is_taken = vec![false; self.activity.tasks.len()];
        let mut new = Vec::new();
        for task in listed {
            match self.same_task(&task, &is_taken) {
                Some(index) => {
                    is_taken[index] = true;
                    complete(&mut self.activity.tasks[index], task);
                }
                None => new.push(task),
            }
        }
        self.activity.tasks.extend(new);
        sort_tasks(&mut self.activity.tasks, |task| task);
    }

    /// The nearest task with the same ids or, in a list without ids, the same name.
    fn same_task(&self, task: &Task, is_taken: &[bool]) -> Option<usize> {
        let tasks = &self.activity.tasks;
        let name = |task: &Task| self.operators.all[task.operator?].name;
        let is_same = |known: &Task| match task.key.task().and(known.key.task()) {
            Some(_) => known.key.whole() == task.key.whole(),
            None => name(task).is_some() && name(known) == name(task),
        };
        let within = |slack: i64| {
            let first = tasks.partition_point(|known| known.start < task.start - slack);
            let near =
                (first..tasks.len()).take(MAX_CANDIDATES).take_while(|&it| tasks[it].start <= task.start + slack);
            let same = near.filter(|&it| !is_taken[it] && tasks[it].device == task.device && is_same(&tasks[it]));
            same.min_by_key(|&it| tasks[it].start.abs_diff(task.start) + tasks[it].end.abs_diff(task.end))
        };
        within(1).or_else(|| within(SAME_TIME_NS))
    }

    /// Adds operators from a poorer list, or completes the known ones with what it says of them.
    pub fn merge_collectives(&mut self, listed: Vec<CommOp>) {
        let ops = &mut self.activity.comm_ops;
        let mut by_name: HashMap<Text, BTreeMap<i64, usize>> = HashMap::default();
        for (index, op) in ops.iter().enumerate() {
            by_name.entry(op.name).or_default().insert(op.start_ns, index);
        }
        for op in listed {
            let near = op.start_ns - SAME_TIME_NS..=op.start_ns + SAME_TIME_NS;
            let mut same = by_name.get(&op.name).into_iter().flat_map(|starts| starts.range(near.clone()));
            match same.find(|&(_, &index)| ops[index].device_id == op.device_id) {
                Some((_, &index)) => {
                    let known = &mut ops[index];
                    known.op_type = known.op_type.or(op.op_type);
                    known.group_id = op.group_id.or(known.group_id);
                    known.step_id = known.step_id.or(op.step_id);
                }
                None => ops.push(op),
            }
        }
    }

    pub fn into_activity(mut self) -> Activity {
        self.link_transfers();
        self.measurements.add_to(&mut self.activity);
        let steps = numbered_steps(&self.activity);
        self.activity.steps.extend(steps);
        Activity { operators: self.operators.all, ..self.activity }
    }

    fn link_transfers(&mut self) {
        let transfers = std::mem::take(&mut self.transfers);
        // Some exports show a step only as a step.
        self.merge_tasks(transfers.iter().map(|&(_, task)| task).collect(), |_, _| {});
        let mut is_taken = vec![false; self.activity.tasks.len()];
        for (transfer, task) in transfers {
            let Some(index) = self.same_task(&task, &is_taken) else { continue };
            is_taken[index] = true;
            let task = &mut self.activity.tasks[index];
            // The timeline may name such a task after its operator, which does not make it a kernel.
            let is_kernel = |it: &Operator| it.op_type.is_some() || it.is_communication;
            task.operator = task.operator.filter(|&operator| is_kernel(&self.operators.all[operator]));
            self.activity.comm_tasks.push(step_run_by(Id::new(index), task, transfer));
        }
    }
}

/// The steps whose numbers the lists give, each as long as its work. `link` prefers the host's ranges.
fn numbered_steps(activity: &Activity) -> Vec<Step> {
    let of_task = |task: &Task| Some((task.device.into(), task.step?.into(), task.start, task.end));
    let of_collective = |op: &CommOp| Some((op.device_id, op.step_id?, op.start_ns, op.end_ns));
    let runs = activity.tasks.iter().filter_map(of_task).chain(activity.comm_ops.iter().filter_map(of_collective));
    let mut steps = BTreeMap::new();
    for (device, step_id, start_ns, end_ns) in runs {
        let new =
            Step { device_id: Some(device), step_id, source: "profiler_step", start_ns, end_ns, is_host_range: false };
        let step = steps.entry((device, step_id)).or_insert(new);
        (step.start_ns, step.end_ns) = (step.start_ns.min(start_ns), step.end_ns.max(end_ns));
    }
    steps.into_values().collect()
}
