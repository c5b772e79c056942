//! One device's work: its kernels and communication operators, and the time that they cover.

use std::collections::BTreeMap;
use std::mem;

use foldhash::HashMap;
use npulake_format::host::COPY_TASK;
use npulake_intervals::{Interval, IntervalSet};
use npulake_schemas::{CommOp, Text, Texts};

use super::drift::Drift;
use crate::activity::collective::call_of;
use crate::activity::{Activity, Call, Id, Task, TorchOp};

/// Parts of the names of kernels that compute and communicate (MC2, MoE), in lower case.
const FUSED: [&str; 10] = [
    "matmulallreduce",
    "allgathermatmul",
    "matmulreducescatter",
    "alltoall",
    "moedistributedispatch",
    "moedistributecombine",
    "moedispatchnormal",
    "moecombinenormal",
    "dispatchffncombine",
    "dispatchgmmcombine",
];

pub(super) struct Timeline {
    pub device: u16,
    /// By start.
    pub work: Vec<Work>,
    pub computing: IntervalSet,
    pub communication: IntervalSet,
    pub exposed: IntervalSet,
    /// Only work opens the window: a set-up task long before it would count as idle time.
    pub free: IntervalSet,
    pub copies: IntervalSet,
    pub drift: Drift,
}

/// A timeline in the making.
struct Parts {
    work: Vec<Work>,
    copies: Vec<Interval>,
    drift: Drift,
}

#[derive(Debug, Clone, Copy)]
pub(super) struct Work {
    pub start: i64,
    pub end: i64,
    pub step: Option<u32>,
    pub kind: Kind,
    /// Among the tasks if it is a kernel, and else among the communication operators.
    index: u32,
}

impl Work {
    pub fn origin(&self) -> Origin {
        let index = self.index as usize;
        if self.kind.is_kernel() { Origin::Task(Id::new(index)) } else { Origin::CommOp(Id::new(index)) }
    }
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Origin {
    Task(Id<Task>),
    CommOp(Id<CommOp>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Kind {
    Kernel,
    FusedKernel,
    FusedTransfer,
    Collective,
    Send,
    /// Also a batch of sends and receives, which is how most pipelines receive.
    Receive,
}

impl Timeline {
    /// Of every device that has work or steps.
    pub fn all(activity: &Activity, texts: &Texts) -> Vec<Self> {
        let mut kinds = HashMap::default();
        let mut kernel_kind = |name| *kinds.entry(name).or_insert_with(|| Kind::of_kernel(&texts[name]));
        let operators = activity.operators.iter().map(|operator| {
            (!operator.is_communication).then(|| kernel_kind(operator.op_type.or(operator.name).unwrap_or_default()))
        });
        let operators: Vec<Option<Kind>> = operators.collect();

        let starts = [activity.calls.first().map(|call| call.start), activity.tasks.first().map(|task| task.start)];
        let origin = starts.into_iter().flatten().min().unwrap_or(0);
        let empty = || Parts { work: Vec::new(), copies: Vec::new(), drift: Drift::since(origin) };
        let stepped = activity.steps.iter().filter_map(|step| step.device_id);
        let mut devices: BTreeMap<u16, Parts> = stepped.map(|device| (device as u16, empty())).collect();

        // For the first device, which is mostly the only one. Untouched capacity is free, and growing would copy.
        let mut room = activity.tasks.len() + activity.comm_ops.len();
        let copy = texts.intern(COPY_TASK);
        for (id, task) in Id::enumerate(&activity.tasks) {
            if let Some(kind) = task.operator.and_then(|operator| operators[operator.index()]) {
                let (parts, origin) = (devices.entry(task.device).or_insert_with(empty), Origin::Task(id));
                parts.work.reserve(mem::take(&mut room));
                parts.work.push(Work {
                    start: task.start,
                    end: task.end,
                    step: task.step,
                    kind,
                    index: id.index() as u32,
                });
                if let Some(submitted) = origin.submitted(activity) {
                    parts.drift.observe(submitted, task.start);
                }
            } else if task.copy.is_some() || task.runtime_type == Some(copy) {
                devices.entry(task.device).or_insert_with(empty).copies.push(task.start..task.end);
            }
        }
        for (id, op) in Id::enumerate(&activity.comm_ops) {
            let (step, kind) = (op.step_id.and_then(|step| step.try_into().ok()), Kind::of_comm_op(op, texts));
            let work = Work { start: op.start_ns, end: op.end_ns, step, kind, index: id.index() as u32 };
            devices.entry(op.device_id as u16).or_insert_with(empty).work.push(work);
        }
        devices.into_iter().map(|(device, parts)| Self::new(device, parts)).collect()
    }

    fn new(device: u16, Parts { mut work, copies, mut drift }: Parts) -> Self {
        work.retain(|work| work.start < work.end);
        work.sort_by_key(|work| work.start);
        drift.settle();
        let computing = covered(&work, Kind::is_kernel);
        let communication = covered(&work, |kind| !kind.is_kernel());
        let (exposed, free) = (communication.minus(&computing), covered(&work, |_| true).gaps());
        Self { device, work, computing, communication, exposed, free, copies: IntervalSet::from_iter(copies), drift }
    }
}

/// The time in which some kinds of work ran.
pub(super) fn covered(work: &[Work], counts: impl Fn(Kind) -> bool) -> IntervalSet {
    work.iter().filter(|work| counts(work.kind)).map(|work| work.start..work.end).collect()
}

impl Kind {
    pub fn is_kernel(self) -> bool {
        matches!(self, Self::Kernel | Self::FusedKernel)
    }

    fn of_kernel(name: &str) -> Self {
        let name = name.to_ascii_lowercase();
        if FUSED.iter().any(|part| name.contains(part)) { Self::FusedKernel } else { Self::Kernel }
    }

    fn of_comm_op(op: &CommOp, texts: &Texts) -> Self {
        let name = texts[op.op_type.unwrap_or(op.name)].as_bytes();
        let has = |part: &[u8]| name.windows(part.len()).any(|window| window.eq_ignore_ascii_case(part));
        match () {
            () if op.is_fused => Self::FusedTransfer,
            () if has(b"receive") || has(b"recv") => Self::Receive,
            () if has(b"send") => Self::Send,
            () => Self::Collective,
        }
    }
}

impl Origin {
    pub fn name(self, activity: &Activity) -> Option<Text> {
        match self {
            Self::Task(id) => activity.name_of(id),
            Self::CommOp(id) => Some(activity.comm_ops[id].name),
        }
    }

    /// The CANN call that launched it.
    pub fn call(self, activity: &Activity) -> Option<&Call> {
        activity.calls.get(self.call_id(activity)?.index())
    }

    /// Its entry into torch_npu's task queue, if it went that way.
    pub fn enqueue(self, activity: &Activity) -> Option<&TorchOp> {
        let dequeue = activity.links.op_around(self.call_id(activity)?)?;
        Some(&activity.torch_ops[activity.links.ops[dequeue.index()].enqueue?])
    }

    fn call_id(self, activity: &Activity) -> Option<Id<Call>> {
        match self {
            Self::Task(id) => activity.tasks[id].call,
            Self::CommOp(id) => call_of(&activity.comm_ops[id]),
        }
    }

    /// When the host put it on its stream.
    pub fn submitted(self, activity: &Activity) -> Option<i64> {
        let recorded = match self {
            Self::Task(id) => activity.tasks[id].submitted.map(i64::from),
            Self::CommOp(_) => None,
        };
        recorded.or_else(|| Some(self.call(activity)?.end))
    }
}
