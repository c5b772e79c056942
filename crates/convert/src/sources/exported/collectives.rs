//! Communication operators and their tasks.

use foldhash::HashMap;
use npulake_format::exported::CommName;
use npulake_schemas::{CommTask, Texts};

use crate::activity::{Activity, Id, Task};

/// Ties a step of a communication operator to its row in `tasks`.
pub(crate) trait Transfer {
    fn run_by(self, id: Id<Task>, task: &Task) -> Self;
}

impl Transfer for CommTask {
    fn run_by(self, id: Id<Task>, task: &Task) -> Self {
        // Older exports do not say which tasks are on the main stream. With FFTS+, all are.
        let is_master = self.is_master.or(Some(task.key.context().is_some() || self.plane_id == Some(0)));
        Self {
            device_id: task.device.into(),
            task_uid: Some(id.into()),
            start_ns: task.start,
            end_ns: task.end,
            duration_ns: task.end - task.start,
            is_master,
            ..self
        }
    }
}

/// Numbers the operators by time, and completes them from their names and calls. Until now, tasks
/// refer to them by their position.
pub(super) fn number(activity: &mut Activity, texts: &Texts) {
    let Activity { comm_ops, comm_tasks, calls, .. } = activity;
    comm_ops.iter_mut().zip(0..).for_each(|(op, position)| op.comm_op_id = position);
    comm_ops.sort_by_key(|op| op.start_ns);

    let mut new_ids = vec![0; comm_ops.len()];
    let mut counts = HashMap::default();
    for (op, id) in comm_ops.iter_mut().zip(0..) {
        new_ids[std::mem::replace(&mut op.comm_op_id, id) as usize] = id;
        op.duration_ns = op.end_ns - op.start_ns;
        op.launch_ns = op.call_id.map(|call| calls[call as usize].start);
        if let Some(name) = CommName::parse(&texts[op.name]) {
            op.op_type = op.op_type.or_else(|| Some(texts.intern(name.op_type)));
            // The digits are the same on all ranks, so they still join a collective's instances.
            op.group_id = op.group_id.or_else(|| Some(texts.intern(name.group_digits)));
        }
        let count = counts.entry((op.device_id, op.group_id)).or_insert(0);
        op.sequence = op.group_id.map(|_| *count);
        *count += 1;
    }
    for task in comm_tasks {
        task.comm_op_id = task.comm_op_id.map(|position| new_ids[position as usize]);
        task.group_id = task.group_id.or_else(|| comm_ops[task.comm_op_id? as usize].group_id);
    }
}
