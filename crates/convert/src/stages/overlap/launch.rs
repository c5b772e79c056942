//! Follows a CANN call back through torch_npu's task queue, to the thread that asked for the work.

use foldhash::HashMap;
use itertools::Itertools;

use crate::activity::{Activity, Call, OpKind, TorchOp};

pub(super) struct Launches<'a> {
    /// By thread and start.
    dequeues: Vec<&'a TorchOp>,
    enqueues: HashMap<i64, &'a TorchOp>,
}

impl<'a> Launches<'a> {
    pub fn new(activity: &'a Activity) -> Self {
        let of_kind = |kind| activity.torch_ops.iter().filter(move |op| op.kind == kind);
        Self {
            dequeues: of_kind(OpKind::Dequeue).sorted_by_key(|op| (op.thread, op.start)).collect(),
            enqueues: of_kind(OpKind::Enqueue).filter_map(|op| Some((op.correlation?, op))).collect(),
        }
    }

    /// The enqueue that led to a call, if it went through the queue.
    pub fn enqueue(&self, call: &Call) -> Option<&'a TorchOp> {
        let started = self.dequeues.partition_point(|op| (op.thread, op.start) <= (call.thread, call.start));
        let dequeue = self.dequeues[..started].last().filter(|op| op.thread == call.thread && call.start <= op.end)?;
        self.enqueues.get(&dequeue.correlation?).copied()
    }
}
