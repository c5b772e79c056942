//! Device tasks, and what describes them.

use std::num::NonZeroI64;

pub(crate) use npulake_format::device::Pipe;
use npulake_format::device::{Core, Formula, STREAM_BITS};
use npulake_schemas::Text;

use super::{Call, Id};

/// One run of a task: a row of `tasks`, which says what the fields mean.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Task {
    pub start: i64,
    pub end: i64,
    pub submitted: Option<NonZeroI64>,
    pub key: TaskKey,
    pub device: u16,
    pub batch: u32,
    pub is_parent: bool,
    pub runtime_type: Option<Text>,
    pub hardware_type: Option<Text>,
    pub binary_name: Option<Text>,
    pub model: Option<u32>,
    pub step: Option<u32>,
    pub call: Option<Id<Call>>,
    /// Present if it is a kernel.
    pub operator: Option<Id<Operator>>,
    pub pmu: Option<Id<Pmu>>,
    pub copy: Option<Id<MemoryCopy>>,
}

/// A task's stream, id and context, in one word that is quick to hash and to sort.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct TaskKey(u64);

impl TaskKey {
    /// All ones in a part mean that it is unknown, as they do in the vendor's files.
    pub fn new(stream: u16, task: u32, context: Option<u16>) -> Self {
        Self(u64::from(stream) << 48 | u64::from(task) << 16 | u64::from(context.unwrap_or(u16::MAX)))
    }

    /// The key of a task that a record names by a stream word with flags on top, and a 16-bit id.
    pub fn of_short_ids(stream_word: u16, task: u16) -> Self {
        Self::new(stream_word & STREAM_BITS, task.into(), None)
    }

    /// The key of a task that a record names by its wide id alone.
    pub fn of_wide_id(task: u32) -> Self {
        Self::new(u16::MAX, task, None)
    }

    pub fn stream(self) -> Option<u16> {
        Some((self.0 >> 48) as u16).filter(|&stream| stream != u16::MAX)
    }

    pub fn task(self) -> Option<u32> {
        Some((self.0 >> 16) as u32).filter(|&task| task != u32::MAX)
    }

    pub fn context(self) -> Option<u16> {
        Some(self.0 as u16).filter(|&context| context != u16::MAX)
    }

    /// The key of the whole task that a context is part of.
    pub fn whole(self) -> Self {
        Self(self.0 | u64::from(u16::MAX))
    }

    /// The key as a chip with wide task ids has it in its records.
    pub fn without_stream(self) -> Self {
        Self(self.0 | u64::from(u16::MAX) << 48)
    }

    /// The device, stream and task id as one word, which all contexts of a task share.
    pub fn on_device(self, device: u16) -> u64 {
        u64::from(device) << 48 | self.0 >> 16
    }
}

impl Default for TaskKey {
    fn default() -> Self {
        Self(u64::MAX)
    }
}

/// What a kernel computes. Many runs share one. `kernels` says what the fields mean.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Operator {
    pub name: Option<Text>,
    pub op_type: Option<Text>,
    pub core_type: Option<Text>,
    pub is_described: bool,
    pub is_communication: bool,
    pub is_static: Option<bool>,
    pub hf32_eligible: Option<bool>,
    pub block_count: Option<u32>,
    pub mix_block_count: Option<u32>,
    pub simt_grid: Option<Text>,
    pub simt_block: Option<Text>,
    pub inputs: Option<Tensors>,
    pub outputs: Option<Tensors>,
    pub attributes: Option<Text>,
}

impl Operator {
    /// Whether an operator's name marks one of the kernels that HCCL communicates with.
    pub fn names_communication(name: &str) -> bool {
        name.ends_with("AicpuKernel") || name.ends_with("AivKernel")
    }
}

/// A list of tensors, as three texts with one entry per tensor, joined by `;`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) struct Tensors {
    pub shapes: Text,
    pub dtypes: Text,
    pub formats: Text,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct MemoryCopy {
    pub bytes: Option<i64>,
    pub direction: Option<Text>,
}

/// How busy a kernel kept the cores.
#[derive(Debug, Clone, Default)]
pub(crate) struct Pmu {
    pub cube: CoreUsage,
    pub vector: CoreUsage,
    pub cube_utilization: Option<f64>,
}

impl Pmu {
    #[inline]
    pub fn usage_of(&mut self, core: Core) -> &mut CoreUsage {
        if core == Core::Cube { &mut self.cube } else { &mut self.vector }
    }
}

#[derive(Debug, Clone, Default)]
pub(crate) struct CoreUsage {
    pub cycles: Option<i64>,
    pub time_ns: Option<f64>,
    pub icache_miss_rate: Option<f64>,
    /// The share of cycles in which each [`Pipe`] was busy.
    pub busy: [Option<f64>; 7],
}

/// A value of a metric that is no column of `kernels`: a row of `kernel_metrics`.
#[derive(Debug, Clone, Copy)]
pub(crate) struct KernelMetric {
    pub task: Id<Task>,
    pub core: Core,
    pub name: Text,
    pub formula: Formula,
    pub value: f64,
}
