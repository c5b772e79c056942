//! What PyTorch and Python did.

use npulake_schemas::Text;

use super::Id;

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
