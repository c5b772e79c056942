//! PyTorch's operators and the task queue: `torch_ops`.

use npulake_schemas::TorchOp;

use crate::activity::{Activity, OpKind};
use crate::output::Output;

pub(super) fn write(activity: &Activity, out: &Output) {
    let [operator, enqueue, dequeue] = ["operator", "enqueue", "dequeue"].map(|kind| out.texts.intern(kind));
    out.write(activity.torch_ops.len(), |index| {
        let (op, links) = (&activity.torch_ops[index], &activity.links.ops[index]);
        TorchOp {
            torch_op_id: index as i64,
            start_ns: op.start,
            end_ns: op.end,
            duration_ns: op.end - op.start,
            thread_id: op.thread.into(),
            kind: match op.kind {
                OpKind::Operator => operator,
                OpKind::Enqueue => enqueue,
                OpKind::Dequeue => dequeue,
            },
            name: op.name,
            parent_op_id: op.parent.map(i64::from),
            depth: links.depth.into(),
            outer_op_id: links.outer.map(i64::from),
            python_call_id: links.python_call.map(i64::from),
            module: links.module,
            correlation_id: op.correlation,
            sequence_number: op.sequence_number.map(i64::from),
            forward_thread_id: op.forward_thread.map(i64::from),
            input_shapes: op.input_shapes,
            input_dtypes: op.input_dtypes,
            call_stack: op.call_stack,
            step_id: links.step.map(i64::from),
        }
    });
}
