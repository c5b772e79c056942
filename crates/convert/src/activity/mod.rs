//! What host and devices did, in one form for every kind of input.
//!
//! A capture has millions of calls and tasks, so they are compact, and refer to each other by
//! [`Id`]. Their rows are made only while a table is written.

mod call;
mod id;
mod nesting;
mod task;

pub(crate) use call::{Call, nest_calls, sort_calls};
pub(crate) use id::Id;
pub(crate) use nesting::{Nesting, Span};
pub(crate) use task::{CoreUsage, MemoryCopy, Operator, Pipe, Pmu, Task, TaskKey, Tensors};

#[derive(Debug, Default)]
pub(crate) struct Activity {
    /// In the order of [`sort_calls`].
    pub calls: Vec<Call>,
    /// Of all devices, by start.
    pub tasks: Vec<Task>,
    pub operators: Vec<Operator>,
    pub pmu: Vec<Pmu>,
    pub copies: Vec<MemoryCopy>,
}

impl Activity {
    /// The tasks that have an operator.
    pub fn kernels(&self) -> impl Iterator<Item = (Id<Task>, &Task, &Operator)> {
        Id::enumerate(&self.tasks).filter_map(|(id, task)| Some((id, task, &self.operators[task.operator?])))
    }
}
