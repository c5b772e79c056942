//! `step_communication`.

use std::cell::LazyCell;

use npulake_intervals::IntervalSet;
use npulake_schemas::StepCommunication;

use super::timeline::{Kind, Origin, Timeline, Work, covered};
use super::windows::Window;
use crate::activity::Activity;
use crate::grouping::Groups;

pub(super) fn rows(activity: &Activity, timeline: &Timeline, windows: &[Window]) -> Vec<StepCommunication> {
    let ordinary_kernels = LazyCell::new(|| covered(&timeline.work, |kind| kind == Kind::Kernel));
    let mut rows = Vec::new();
    for window in windows {
        let mut classes = Groups::new();
        for (work, own) in window.work.iter().filter_map(|work| Some((work, describe(activity, work)?))) {
            let empty = || (StepCommunication { size_bytes: None, ..own }, work.kind, Vec::new());
            let (row, _, intervals) = classes.entry((own.kind, own.group_id, own.op_type), empty);
            row.size_bytes = row.size_bytes.into_iter().chain(own.size_bytes).reduce(i64::saturating_add);
            intervals.push(work.start..work.end);
        }

        rows.extend(classes.into_values().into_iter().map(|(row, kind, intervals)| {
            let op_count = intervals.len() as i64;
            let running = IntervalSet::from_iter(intervals);
            let cover = if kind.is_kernel() { &*ordinary_kernels } else { &timeline.computing };
            StepCommunication {
                device_id: timeline.device.into(),
                step_id: window.step.map(i64::from),
                op_count,
                communication_ns: running.length(),
                exposed_ns: running.length() - cover.intersection(&running).length(),
                ..row
            }
        }));
    }
    rows
}

/// What one operator says about its row, unless it only computes.
fn describe(activity: &Activity, work: &Work) -> Option<StepCommunication> {
    let kind = match work.kind {
        Kind::Kernel => return None,
        Kind::FusedKernel => "fused_kernel",
        Kind::FusedTransfer => "fused_transfer",
        Kind::Collective => "collective",
        Kind::Send | Kind::Receive => "point_to_point",
    };
    let row = StepCommunication { kind, start_ns: work.start, ..StepCommunication::default() };
    Some(match work.origin() {
        Origin::Task(id) => {
            let operator = &activity.operators[activity.tasks[id].operator?];
            StepCommunication { op_type: operator.op_type.or(operator.name), ..row }
        }
        Origin::CommOp(id) => {
            let op = &activity.comm_ops[id];
            StepCommunication { group_id: op.group_id, op_type: op.op_type, size_bytes: op.size_bytes, ..row }
        }
    })
}
