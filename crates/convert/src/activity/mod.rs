//! What host and devices did, in one form for every kind of input.
//!
//! A capture has millions of calls and tasks, so they are compact, and refer to each other by
//! [`Id`]. Their rows are made only while a table is written.

mod call;
pub(crate) mod collective;
mod framework;
mod id;
mod nesting;
mod task;

use std::collections::BTreeSet;

use itertools::Itertools;
use npulake_schemas::{
    CommGroup, CommOp, CommTask, DeviceMarker, Iteration, Marker, MemoryEvent, MemoryRecycle, Step, StepMark, Text,
};

pub(crate) use call::{Call, nest_calls, sort_calls};
pub(crate) use framework::{Links, OpKind, OpLinks, PythonCall, PythonKind, TorchOp};
pub(crate) use id::Id;
pub(crate) use nesting::{MAX_DEPTH, Nesting, Parents, Span, span};
pub(crate) use task::{CoreUsage, KernelMetric, MemoryCopy, Operator, Pipe, Pmu, Task, TaskKey, Tensors};

#[derive(Debug, Default)]
pub(crate) struct Activity {
    /// In the order of [`sort_calls`].
    pub calls: Vec<Call>,
    /// Of all devices, by start.
    pub tasks: Vec<Task>,
    pub operators: Vec<Operator>,
    pub pmu: Vec<Pmu>,
    /// By device and task.
    pub kernel_metrics: Vec<KernelMetric>,
    pub copies: Vec<MemoryCopy>,

    // Sources add the rest in any order; `link` fills in what ties them to each other.
    pub torch_ops: Vec<TorchOp>,
    pub python_calls: Vec<PythonCall>,
    pub comm_ops: Vec<CommOp>,
    pub comm_tasks: Vec<CommTask>,
    pub comm_groups: Vec<CommGroup>,
    pub steps: Vec<Step>,
    pub iterations: Vec<Iteration>,
    pub step_marks: Vec<StepMark>,
    pub markers: Vec<Marker>,
    pub device_markers: Vec<DeviceMarker>,
    pub memory_events: Vec<MemoryEvent>,
    pub memory_recycles: Vec<MemoryRecycle>,
    pub links: Links,
}

impl Activity {
    /// The tasks that have an operator.
    pub fn kernels(&self) -> impl Iterator<Item = (Id<Task>, &Task, &Operator)> {
        Id::enumerate(&self.tasks).filter_map(|(id, task)| Some((id, task, &self.operators[task.operator?])))
    }

    /// The name of a task's operator.
    pub fn name_of(&self, task: Id<Task>) -> Option<Text> {
        self.operators[self.tasks[task].operator?].name
    }

    /// The devices that ran anything.
    pub fn devices(&self) -> BTreeSet<i32> {
        let of_tasks = self.tasks.iter().map(|task| i32::from(task.device));
        let mut devices = BTreeSet::new();
        devices.extend(of_tasks.chain(self.comm_ops.iter().map(|op| op.device_id)).dedup());
        devices
    }
}
