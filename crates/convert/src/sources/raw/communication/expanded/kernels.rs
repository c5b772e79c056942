//! The AI CPU kernels that launch communication tasks.

use std::ops::Range;

use foldhash::{HashMap, HashSet};
use npulake_schemas::{CommOp, CommTask, Texts};

use super::super::aicpu_reports::Reports;
use super::super::host_records::FedGroup;
use super::fed_tasks::FedTasks;
use crate::activity::{Activity, Call, Id, Operator, Task, TaskKey};
use crate::sources::raw::Device;

/// Marks whatever runs on a group's kernel stream as communication, and returns the device's kernels
/// that expand an operator.
pub(super) fn mark(device: &Device, groups: &[FedGroup], activity: &mut Activity, texts: &Texts) -> Vec<Id<Task>> {
    let Activity { tasks, operators, .. } = activity;
    let streams: HashSet<_> = groups.iter().map(|group| Some(group.kernel_stream)).collect();
    let (mut marked, mut kernels) = (HashMap::default(), Vec::new());
    for (index, task) in tasks.iter_mut().enumerate().filter(|(_, task)| task.device == device.id) {
        let Some(id) = task.operator else { continue };
        let (operator, on_kernel_stream) = (operators[id], streams.contains(&task.key.stream()));
        if on_kernel_stream && !operator.is_communication {
            let copy = || Id::push(operators, Operator { is_communication: true, ..operator });
            task.operator = Some(*marked.entry(id).or_insert_with(copy));
        }
        let expands = |name: &str| (on_kernel_stream || name.ends_with("AicpuKernel")) && name != "hcomAicpuInit";
        kernels.extend(operator.name.filter(|&name| expands(&texts[name])).map(|_| Id::new(index)));
    }
    kernels
}

/// One run of such a kernel, and the tasks that it launched.
pub(super) struct Expansion {
    /// When the kernel was launched, and as which task. All its runs have the same.
    pub launch: (i64, TaskKey),
    pub call: Option<Id<Call>>,
    pub op: CommOp,
    pub kernel_end: i64,
    /// When its tasks ran. HCCL's kernel ends as soon as they are launched.
    pub span: Range<i64>,
    pub first_task: Option<Id<Task>>,
    pub tasks: Vec<CommTask>,
}

impl Expansion {
    pub fn new(
        id: Id<Task>,
        reports: &Reports,
        groups: &[FedGroup],
        fed: &FedTasks,
        activity: &Activity,
    ) -> Option<Self> {
        let kernel = &activity.tasks[id];
        let (call, stream, operator) = (kernel.call, kernel.key.stream()?, &activity.operators[kernel.operator?]);
        let running = [(stream, kernel.start), (stream, kernel.end)];
        let of_stream = between(&reports.ops, [(stream, i64::MIN), (stream, i64::MAX)], |it| (it.stream, it.time));

        let mut op = CommOp {
            device_id: kernel.device.into(),
            name: operator.name?,
            op_type: operator.op_type,
            group_id: groups.iter().rfind(|group| group.kernel_stream == stream).map(|group| group.id),
            // Only HCCL reports its operators.
            is_fused: of_stream.is_empty(),
            model_id: kernel.model.map(i64::from),
            call_id: call.map(i64::from),
            launch_ns: call.map(|call| activity.calls[call].start),
            ..CommOp::default()
        };
        if let Some(report) = between(of_stream, running, |it| (it.stream, it.time)).first() {
            op = report.summary.describe(CommOp { group_size: report.group_size, ..op });
        }

        let (mut span, mut first_task) = (kernel.start..kernel.end, None);
        for bound in between(&reports.bounds, running, |it| (it.stream, it.time)) {
            let Some(task) = fed.nearest(bound.task, bound.time) else { continue };
            if bound.is_first {
                (span.start, first_task) = (activity.tasks[task].start, Some(task));
            }
            span.end = activity.tasks[task].end;
        }
        let launch = (kernel.submitted.map_or(kernel.start, i64::from), kernel.key);
        Some(Self { launch, call, op, kernel_end: kernel.end, span, first_task, tasks: Vec::new() })
    }
}

/// The sorted items from one key to another, both included.
fn between<T, K: Ord>(items: &[T], [first, last]: [K; 2], key: impl Fn(&T) -> K) -> &[T] {
    let rest = &items[items.partition_point(|item| key(item) < first)..];
    &rest[..rest.partition_point(|item| key(item) <= last)]
}
