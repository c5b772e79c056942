//! The Ascend Hardware process: `tasks`.

use npulake_schemas::TaskRow;

use crate::activity::Activity;
use crate::output::Output;

pub(super) fn write(activity: &Activity, out: &Output) {
    out.write(activity.tasks.len(), |index| {
        let task = &activity.tasks[index];
        let operator = task.operator.map(|id| &activity.operators[id]).filter(|operator| operator.is_described);
        let copy = task.copy.map(|id| &activity.copies[id]);
        TaskRow {
            device_id: task.device.into(),
            task_uid: index as i64,
            start_ns: task.start,
            end_ns: task.end,
            duration_ns: task.end - task.start,
            stream_id: task.key.stream().map(i32::from),
            task_id: task.key.task().map(i64::from),
            batch_id: task.batch as i32,
            context_id: task.key.context().map(i32::from),
            is_parent: task.is_parent,
            name: operator.and_then(|operator| operator.name),
            core_type: operator.and_then(|operator| operator.core_type),
            runtime_type: task.runtime_type,
            hardware_type: task.hardware_type,
            binary_name: task.binary_name,
            simt_grid: operator.and_then(|operator| operator.simt_grid),
            simt_block: operator.and_then(|operator| operator.simt_block),
            model_id: task.model.map(i64::from),
            call_id: task.call.map(i64::from),
            submit_ns: task.submitted.map(i64::from),
            torch_op_id: task.call.and_then(|call| activity.operator_behind(call)).map(i64::from),
            step_id: task.step.map(i64::from),
            copy_bytes: copy.and_then(|copy| copy.bytes),
            copy_direction: copy.and_then(|copy| copy.direction),
        }
    });
}
