//! Operators whose tasks the host launched.

use foldhash::{HashMap, HashSet};
use npulake_format::hccl::MASTER;
use npulake_format::host::Level;
use npulake_schemas::{CommOp, CommTask, Text, Texts};

use super::host_records::TaskRecord;
use super::{Draft, HostRecords, Launched, callers};
use crate::activity::collective::run_by;
use crate::activity::{Activity, Call, Id, Task};
use crate::sorting::sort_by_key;
use crate::sources::raw::host::Launch;

/// An operator's launch call, and its device.
type OpKey = (Id<Call>, u16);

/// One run of one of an operator's tasks.
#[derive(Clone, Copy)]
struct Step {
    op: OpKey,
    launch: Id<Launch>,
    task: Id<Task>,
    /// The operator's run that it is part of, from 0.
    run: u32,
}

pub(super) fn collect(
    records: &HostRecords,
    launches: &[Launch],
    launch_of_task: &[Option<Id<Launch>>],
    activity: &Activity,
    texts: &Texts,
) -> Draft {
    let Activity { calls, tasks, .. } = activity;
    let op_of = |launch: &Launch| Some((launch.communication.and(launch.call)?, launch.device));
    let mut first_launches: Vec<(OpKey, &Launch)> = launches.iter().filter_map(|it| Some((op_of(it)?, it))).collect();
    if first_launches.is_empty() {
        return Draft::default();
    }
    sort_by_key(&mut first_launches, &|(op, _)| *op);
    first_launches.dedup_by_key(|(op, _)| *op);

    let step = |((task, _), launch): ((Id<Task>, &Task), &Option<Id<Launch>>)| {
        Some(Step { op: op_of(&launches[(*launch)?])?, launch: (*launch)?, task, run: 0 })
    };
    let mut steps: Vec<Step> = Id::enumerate(tasks).zip(launch_of_task).filter_map(step).collect();
    sort_by_key(&mut steps, &|step| step.op);

    let master_types = ["master", &MASTER.to_string()].map(|name| Some(texts.intern(name)));
    let rows = Rows { records, calls, tasks, launches, master_types };
    let mut draft = Draft { tasks: Vec::with_capacity(steps.len()), ..Draft::default() };
    let (mut runs, mut rest) = (Runs::default(), steps.as_mut_slice());
    for &(key @ (call, device), launch) in &first_launches {
        let count = rest.iter().take_while(|step| step.op == key).count();
        let own = rest.split_off_mut(..count).unwrap_or_default();
        runs.tell_apart(own, tasks);

        // A task outside every launch call has no operator.
        let is_operator = calls[call].level == Level::NODE;
        let (op, first_run) = (rows.op(call, launch), draft.ops.len());
        for run in own.chunk_by(|a, b| a.run == b.run) {
            let first_task = draft.tasks.len();
            rows.push_tasks(run, op.group_id, &mut draft.tasks);
            if is_operator {
                draft.add_run(&op, first_task..draft.tasks.len());
            }
        }
        if is_operator {
            let is_launched = |caller| first_launches.binary_search_by_key(&(caller, device), |(op, _)| *op).is_ok();
            let is_nested = callers(calls, call).any(is_launched);
            draft.launched.push(Launched { time: calls[call].start, op, runs: first_run..draft.ops.len(), is_nested });
        }
    }
    draft
}

/// Tells the runs of an operator apart. It is kept between operators only for its memory.
#[derive(Default)]
struct Runs {
    /// Each stream's current run, and its latest launch in it.
    streams: HashMap<Option<u16>, (u32, Id<Launch>)>,
    seen: HashSet<(u32, Id<Launch>, Option<u16>)>,
}

impl Runs {
    /// Numbers one operator's steps, which are in order of time, and sorts them by that number.
    ///
    /// A stream begins another run when it repeats a task or goes back to an earlier one. Counting
    /// each task's runs instead would let one lost log stretch every later run over two.
    fn tell_apart(&mut self, steps: &mut [Step], tasks: &[Task]) {
        self.streams.clear();
        self.seen.clear();
        // Clearing takes as long as the set is large, so one huge operator must not leave it so.
        self.seen.shrink_to(4 * steps.len().max(64));
        for step in steps.iter_mut() {
            let key = tasks[step.task].key;
            let (run, latest) = self.streams.entry(key.stream()).or_insert((0, step.launch));
            if step.launch < *latest || !self.seen.insert((*run, step.launch, key.context())) {
                *run += 1;
                self.seen.insert((*run, step.launch, key.context()));
            }
            (step.run, *latest) = (*run, step.launch);
        }
        steps.sort_by_key(|step| step.run);
    }
}

/// Makes rows of what the host reported.
struct Rows<'a> {
    records: &'a HostRecords,
    calls: &'a [Call],
    tasks: &'a [Task],
    launches: &'a [Launch],
    /// The type of a call on the main stream, with and without a dictionary.
    master_types: [Option<Text>; 2],
}

impl Rows<'_> {
    fn op(&self, call: Id<Call>, first: &Launch) -> CommOp {
        let details = self.reported(first).first().map(|record| record.details);
        let op = CommOp {
            device_id: first.device.into(),
            name: self.calls[call].item.unwrap_or(self.calls[call].name),
            group_id: details.and_then(|it| it.group),
            group_size: details.and_then(|it| it.group_size()),
            model_id: first.model.map(i64::from),
            call_id: Some(call.into()),
            launch_ns: Some(self.calls[call].start),
            ..CommOp::default()
        };
        self.records.describe(call, op)
    }

    fn push_tasks(&self, run: &[Step], group_id: Option<Text>, rows: &mut Vec<CommTask>) {
        for steps in run.chunk_by(|a, b| a.launch == b.launch) {
            let launch = &self.launches[steps[0].launch];
            let (reported, call) = (self.reported(launch), launch.communication.map(|call| &self.calls[call]));
            let on_main_stream = call.is_some_and(|call| self.master_types.contains(&call.family));
            for (id, task) in steps.iter().map(|step| (step.task, &self.tasks[step.task])).filter(|it| !it.1.is_parent)
            {
                let context = task.key.context();
                let is_master = Some(on_main_stream || context.is_some());
                let step = CommTask { name: call.map(|call| call.name), group_id, is_master, ..CommTask::default() };
                let row = run_by(id, task, step);
                rows.push(match record_for(context, reported) {
                    Some(record) => record.details.describe(row),
                    None => row,
                });
            }
        }
    }

    fn reported(&self, launch: &Launch) -> &[TaskRecord] {
        launch.communication.map_or(&[], |call| self.records.tasks_of(call))
    }
}

/// The record of a context, or else the one for its whole launch.
fn record_for(context: Option<u16>, records: &[TaskRecord]) -> Option<&TaskRecord> {
    let own = records.binary_search_by_key(&context, |record| record.context).ok().map(|at| &records[at]);
    own.or_else(|| records.first().filter(|first| first.context.is_none() || context.is_none() && records.len() == 1))
}
