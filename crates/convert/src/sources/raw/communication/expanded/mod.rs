//! Operators whose tasks a kernel launched from the AI CPU: HCCL's own in that mode, and the
//! communication of MC2 kernels, which compute too.

mod fed_tasks;
mod kernels;

use foldhash::HashMap;
use itertools::Itertools;
use npulake_format::aicpu::AicpuRecord;
use npulake_schemas::{CommOp, CommTask, Text, Texts};

use self::fed_tasks::FedTasks;
use self::kernels::Expansion;
use super::aicpu_reports::Reports;
use super::host_records::FedGroup;
use super::{Draft, Launched, callers};
use crate::activity::collective::run_by;
use crate::activity::{Activity, Task};
use crate::sources::raw::Device;

/// The hardware type of the task by which an MC2 operator's main stream waits for the AI Core.
const WAITS_FOR_CORE: &str = "C_CORE_SQE";

pub(super) fn collect(
    device: &Device,
    reports: &Reports,
    groups: &[FedGroup],
    activity: &mut Activity,
    draft: &mut Draft,
    texts: &Texts,
) {
    if groups.is_empty() && reports.tasks.is_empty() {
        return;
    }
    let kernels = kernels::mark(device, groups, activity, texts);
    let fed = FedTasks::new(device, reports, groups, &mut activity.tasks);
    let mut expansions: Vec<_> =
        kernels.into_iter().filter_map(|kernel| Expansion::new(kernel, reports, groups, &fed, activity)).collect();
    let strays = share_out(&fed, groups, &mut expansions, &activity.tasks, texts);
    let strays = if reports.tasks.is_empty() { 0 } else { strays };
    device.stream(AicpuRecord::STREAM).account.skip(strays, "of a task outside every recorded AI CPU kernel");

    // A kernel of a graph is launched once, and expands its operator on every run.
    let hosted: HashMap<_, _> =
        draft.launched.iter().map(|it| ((it.op.call_id, it.op.device_id), it.runs.clone())).collect();
    expansions.sort_by_key(|expansion| expansion.launch);
    for runs in expansions.chunk_by_mut(|a, b| a.launch == b.launch) {
        let ((time, _), op, first_run) = (runs[0].launch, runs[0].op.clone(), draft.ops.len());
        let mut calls = runs[0].call.into_iter().flat_map(|call| callers(&activity.calls, call).chain([call]));
        let host = calls.find_map(|call| hosted.get(&(Some(call.into()), op.device_id)));
        for run in runs {
            let started = host.filter(|_| !run.op.is_fused).map(|runs| &mut draft.ops[runs.clone()]);
            let first_task = draft.tasks.len();
            match started.and_then(|ops| last_started(ops, run.kernel_end)) {
                Some(op) => {
                    op.is_relayed = run.op.is_relayed.or(op.is_relayed);
                    op.is_retried = run.op.is_retried.or(op.is_retried);
                    let comm_op_id = Some(op.comm_op_id);
                    draft.tasks.extend(run.tasks.drain(..).map(|task| CommTask { comm_op_id, ..task }));
                }
                None => {
                    draft.tasks.append(&mut run.tasks);
                    draft.add_run(&run.op, first_task..draft.tasks.len());
                }
            }
            run.tasks = Vec::new();
        }
        if host.is_none() || draft.ops.len() > first_run {
            draft.launched.push(Launched { time, op, runs: first_run..draft.ops.len(), is_nested: host.is_some() });
        }
    }
}

fn last_started(ops: &mut [CommOp], by: i64) -> Option<&mut CommOp> {
    let started = ops.partition_point(|op| op.start_ns <= by);
    ops[..started].last_mut()
}

/// Gives each task to the expansion of its group during which it ended, and counts those left over.
fn share_out(
    fed: &FedTasks,
    groups: &[FedGroup],
    expansions: &mut [Expansion],
    tasks: &[Task],
    texts: &Texts,
) -> usize {
    expansions.sort_by_key(|expansion| expansion.span.start);
    let by_group = (0..expansions.len()).into_group_map_by(|&at| expansions[at].op.group_id);
    let feeds = groups.iter().flat_map(|group| group.streams.iter().map(|&stream| (Some(stream), group.id)));
    let groups_of_stream = feeds.unique().into_group_map();

    let (waits_for_core, mut strays) = (Some(texts.intern(WAITS_FOR_CORE)), 0);
    let mut planes: HashMap<Option<Text>, Planes> = HashMap::default();
    for (id, details) in fed.by_end(tasks) {
        let task = &tasks[id];
        let during = |group: Text| {
            let all = by_group.get(&Some(group))?;
            let next = *all.get(all.partition_point(|&at| expansions[at].span.end < task.end))?;
            (expansions[next].span.start <= task.end).then_some(next)
        };
        let of_stream = groups_of_stream.get(&task.key.stream()).into_iter().flatten().copied();
        let Some(at) = details.and_then(|it| it.group).into_iter().chain(of_stream).find_map(during) else {
            strays += 1;
            continue;
        };
        let Expansion { op, first_task, tasks: rows, .. } = &mut expansions[at];
        let opens = task.hardware_type == waits_for_core || *first_task == Some(id);
        let plane = planes.entry(op.group_id).or_default().of(task.key.stream(), opens);

        let row = details.into_iter().fold(run_by(id, task, CommTask::default()), |row, details| details.describe(row));
        rows.push(CommTask {
            group_id: op.group_id,
            // For HCCL, plane 0 is the host's. And its first task may wait from long before the operator.
            plane_id: row.plane_id.map(|_| plane + i32::from(!op.is_fused)),
            is_master: Some(plane == 0 && (op.is_fused || !opens)),
            ..row
        });
    }
    strays
}

/// Numbers the streams of a group: the main stream 0, and the others as they appear.
#[derive(Default)]
struct Planes {
    main: Option<u16>,
    others: HashMap<Option<u16>, i32>,
}

impl Planes {
    fn of(&mut self, stream: Option<u16>, opens_operator: bool) -> i32 {
        self.main = if opens_operator { stream } else { self.main };
        let next = self.others.len() as i32 + 1;
        if stream == self.main { 0 } else { *self.others.entry(stream).or_insert(next) }
    }
}
