//! Communication operators and their tasks.

use npulake_format::exported::CommName;
use npulake_schemas::{CommGroup, CommTask, Text, Texts};

use crate::activity::collective::{call_of, number_by_start, run_by, sequence_by_start};
use crate::activity::{Activity, Id, Task};
use crate::sources::groups::named_group;

/// The group that an export gives by its name or by its id.
pub(crate) fn group_of(name_or_id: Text, texts: &Texts) -> CommGroup {
    match texts[name_or_id].parse::<u64>() {
        Ok(_) => CommGroup { group_id: name_or_id, ..CommGroup::default() },
        Err(_) => named_group(name_or_id, texts),
    }
}

/// Ties a step of a communication operator to its row in `tasks`.
pub(crate) fn step_run_by(id: Id<Task>, task: &Task, step: CommTask) -> CommTask {
    // Older exports do not say which tasks are on the main stream. With FFTS+, all are.
    let is_master = step.is_master.or(Some(task.key.context().is_some() || step.plane_id == Some(0)));
    run_by(id, task, CommTask { is_master, ..step })
}

/// Numbers the operators by time, and completes them from their names and calls.
pub(super) fn number(Activity { comm_ops, comm_tasks, calls, .. }: &mut Activity, texts: &Texts) {
    number_by_start(comm_ops, comm_tasks, |_| true);
    for op in &mut *comm_ops {
        op.duration_ns = op.end_ns - op.start_ns;
        op.launch_ns = call_of(op).map(|call| calls[call].start);
        if let Some(name) = CommName::parse(&texts[op.name]) {
            op.op_type = op.op_type.or_else(|| Some(texts.intern(name.op_type)));
            // The digits are the same on all ranks, so they still join a collective's instances.
            op.group_id = op.group_id.or_else(|| Some(texts.intern(name.group_digits)));
        }
    }
    sequence_by_start(comm_ops);
    for task in comm_tasks {
        task.group_id = task.group_id.or_else(|| comm_ops[task.comm_op_id? as usize].group_id);
    }
}
