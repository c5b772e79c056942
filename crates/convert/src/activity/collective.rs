//! What every source does with communication operators and their tasks.

use std::mem;

use foldhash::HashMap;
use npulake_schemas::{CommOp, CommTask};

use super::{Call, Id, Task};

/// A step of an operator, with the device and the times of the task that ran it.
pub(crate) fn run_by(id: Id<Task>, task: &Task, step: CommTask) -> CommTask {
    CommTask {
        device_id: task.device.into(),
        task_uid: Some(id.into()),
        start_ns: task.start,
        end_ns: task.end,
        duration_ns: task.end - task.start,
        ..step
    }
}

/// The call that launched an operator.
pub(crate) fn call_of(op: &CommOp) -> Option<Id<Call>> {
    u32::try_from(op.call_id?).ok().map(|index| Id::new(index as usize))
}

/// Sorts the operators that are `kept` by start and numbers them so. Until now, `tasks` refer to
/// operators by position.
pub(crate) fn number_by_start(ops: &mut Vec<CommOp>, tasks: &mut [CommTask], kept: impl FnMut(&CommOp) -> bool) {
    let mut new_ids = vec![None; ops.len()];
    ops.iter_mut().zip(0..).for_each(|(op, position)| op.comm_op_id = position);
    ops.retain(kept);
    ops.sort_by_key(|op| op.start_ns);
    for (op, id) in ops.iter_mut().zip(0..) {
        new_ids[mem::replace(&mut op.comm_op_id, id) as usize] = Some(id);
    }
    for task in tasks {
        task.comm_op_id = task.comm_op_id.and_then(|position| new_ids[position as usize]);
    }
}

/// Counts sorted operators within their group, for input that does not tell the order of their launches.
pub(crate) fn sequence_by_start(ops: &mut [CommOp]) {
    let mut counts = HashMap::default();
    for op in ops {
        let count = op.group_id.map(|group| counts.entry((op.device_id, group)).and_modify(|count| *count += 1));
        op.sequence = count.map(|count| *count.or_default());
    }
}
