//! What PyTorch and Python did.

use npulake_schemas::Text;

use super::{Activity, Call, Id, span};

/// A row of `torch_ops`, which says what the fields mean.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct TorchOp {
    pub start: i64,
    pub end: i64,
    pub thread: u32,
    pub kind: OpKind,
    pub name: Text,
    pub correlation: Option<i64>,
    pub sequence_number: Option<u32>,
    pub forward_thread: Option<u16>,
    pub input_shapes: Option<Text>,
    pub input_dtypes: Option<Text>,
    pub call_stack: Option<Text>,
    /// Set by `link`.
    pub parent: Option<Id<TorchOp>>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum OpKind {
    #[default]
    Operator,
    Enqueue,
    Dequeue,
}

/// A row of `python_calls`, which says what the fields mean.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct PythonCall {
    pub start: i64,
    pub end: i64,
    /// 0 if it is unknown.
    pub process: u32,
    /// 0 if it is unknown.
    pub thread: u32,
    pub kind: PythonKind,
    pub name: Text,
    /// Set by `link`.
    pub parent: Option<Id<PythonCall>>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum PythonKind {
    #[default]
    Python,
    Module,
    C,
    GarbageCollection,
}

impl PythonKind {
    /// The kind of a call that is known only by the name that torch_npu shows.
    pub fn of_name(name: &str) -> Self {
        match name {
            _ if name.starts_with("nn.Module: ") => Self::Module,
            _ if name.contains("): ") => Self::Python,
            _ => Self::C,
        }
    }
}

/// What `link` finds out about a [`TorchOp`]. `torch_ops` says what the fields mean.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct OpLinks {
    pub depth: u16,
    pub outer: Option<Id<TorchOp>>,
    pub python_call: Option<Id<PythonCall>>,
    pub module: Option<Text>,
    pub step: Option<u32>,
    /// For a dequeue: its enqueue.
    pub enqueue: Option<Id<TorchOp>>,
}

/// What `link` adds. Each list is empty in a capture without torch operators.
#[derive(Debug, Default)]
pub(crate) struct Links {
    /// One for each torch operator.
    pub ops: Vec<OpLinks>,
    /// For each call into CANN, the dequeue or else the innermost operator in which it began.
    pub calls: Vec<Option<Id<TorchOp>>>,
}

impl Links {
    pub fn op_around(&self, call: Id<Call>) -> Option<Id<TorchOp>> {
        *self.calls.get(call.index())?
    }
}

impl Activity {
    /// The operator that a call into CANN works for, directly or through the task queue.
    pub fn operator_behind(&self, call: Id<Call>) -> Option<Id<TorchOp>> {
        let around = self.links.op_around(call)?;
        let op = &self.torch_ops[around];
        if op.kind == OpKind::Dequeue { op.parent } else { Some(around) }
    }
}

span!(TorchOp, PythonCall);
