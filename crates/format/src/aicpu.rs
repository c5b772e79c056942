//! `aicpu.data`: what the device's AI CPU reports. A header's stamp is a tick of the device here.

use zerocopy::transmute_ref;

use crate::Record;
use crate::device::IdWords;
use crate::hccl::{OpDetails, TaskDetails};
use crate::host::{Header, MAGIC, NONE, framed_by_header};
use crate::layout::layout;

layout! {
    /// A record of any type.
    pub struct AicpuRecord: 256 {
        /// The header.
        0 => header: Header,
    }
}

framed_by_header!(AicpuRecord);

/// A record, by its type.
#[derive(Clone, Copy)]
pub enum Report<'a> {
    /// Type 0.
    Node(&'a Node),
    /// Type 1.
    DataPreparation(&'a DataPreparation),
    /// Type 2.
    ModelStep(&'a ModelStep),
    /// Type 3.
    QueueWait(&'a QueueWait),
    /// Type 4.
    CommunicationTurn(&'a CommunicationTurn),
    /// Type 5.
    ComputeTurn(&'a ComputeTurn),
    /// Type 6.
    HcclTask(&'a HcclTask),
    /// Type 10.
    HcclOp(&'a HcclOp),
    /// Type 11: the task ids of a stream that the AI CPU feeds have wrapped.
    Flip,
    /// Type 12.
    MainStreamTask(&'a MainStreamTask),
    /// Type 13.
    HcclTaskPair(&'a HcclTaskPair),
}

impl AicpuRecord {
    /// The stream's stem.
    pub const STREAM: &str = "aicpu.data";

    /// The record in the layout of its type, if that is known.
    pub fn report(&self) -> Option<Report<'_>> {
        Some(match self.header.kind {
            0 => Report::Node(transmute_ref!(self)),
            1 => Report::DataPreparation(transmute_ref!(self)),
            2 => Report::ModelStep(transmute_ref!(self)),
            3 => Report::QueueWait(transmute_ref!(self)),
            4 => Report::CommunicationTurn(transmute_ref!(self)),
            5 => Report::ComputeTurn(transmute_ref!(self)),
            6 => Report::HcclTask(transmute_ref!(self)),
            10 => Report::HcclOp(transmute_ref!(self)),
            11 => Report::Flip,
            12 => Report::MainStreamTask(transmute_ref!(self)),
            13 => Report::HcclTaskPair(transmute_ref!(self)),
            _ => return None,
        })
    }
}

layout! {
    /// One run of an AI CPU operator.
    pub struct Node: 256 {
        /// Its task.
        24 => ids: IdWords,
        /// Its times.
        32 => times: NodeTimes,
    }
}

layout! {
    /// A [`Node`] as older collectors wrote it, in a stream of its own.
    pub struct OldNode: 128 {
        /// [`MAGIC`].
        0 => magic: u16,
        /// Its task.
        4 => ids: IdWords,
        /// Its times.
        8 => times: NodeTimes,
    }
}

impl OldNode {
    /// The stream's stem.
    pub const STREAM: &str = "DATA_PREPROCESS.AICPU";
}

impl Record for OldNode {
    fn is_framed(&self) -> bool {
        self.magic == MAGIC
    }
}

layout! {
    /// The phases of an AI CPU operator.
    pub struct NodeTimes: 108 {
        /// When it began to run; 0 if unknown.
        8 => start_tick: u64,
        /// When it began to compute.
        16 => compute_start_us: u64,
        /// When it had computed, and began to copy.
        24 => copy_start_us: u64,
        /// When it had copied.
        32 => copy_end_us: u64,
        /// When it ended; 0 if unknown.
        48 => end_tick: u64,
        /// When it was submitted.
        64 => submit_tick: u64,
        /// When the scheduler was done with it.
        88 => after_run_tick: u64,
        /// How long dispatching it took.
        100 => dispatch_us: u32,
    }
}

layout! {
    /// An action on a queue of input data.
    pub struct DataPreparation: 256 {
        /// What was done, up to the first NUL.
        24 => action: [u8; 16],
        /// Who did it, up to the first NUL.
        40 => source: [u8; 64],
        /// The item's number.
        104 => index: u64,
        /// The items in the queue.
        112 => queue_size: u64,
    }
}

layout! {
    /// A step mark of a model that a queue drives.
    pub struct ModelStep: 256 {
        /// The iteration.
        24 => index: u64,
        /// The model.
        32 => model: u32,
        /// What is marked, numbered as in `ts_track.data`.
        36 => tag: u16,
    }
}

layout! {
    /// GetNext's wait for its queue.
    pub struct QueueWait: 256 {
        /// The items in the queue.
        32 => queue_size: u64,
        /// When it began.
        40 => start_us: u64,
        /// When it ended.
        48 => end_us: u64,
    }
}

layout! {
    /// The communication of one turn of an MC2 kernel.
    pub struct CommunicationTurn: 256 {
        /// The bounds of its [`PHASES`](Self::PHASES).
        24 => ticks: [u64; 7],
        /// What it moves.
        80 => bytes: u64,
        /// The AI CPU's kernel.
        92 => ids: IdWords,
        /// The kernel's number of turns.
        97 => turns: u8,
        /// This turn, from 0.
        98 => turn: u8,
    }
}

impl CommunicationTurn {
    /// What happens between each tick and the next.
    pub const PHASES: [&str; 6] =
        ["StartServer", "TaskWaitRequest", "TaskOrchestration", "TaskLaunch", "TaskExecute", "Finalize"];
}

layout! {
    /// The computation of one turn of an MC2 kernel.
    pub struct ComputeTurn: 256 {
        /// The bounds of its [`PHASES`](Self::PHASES).
        24 => ticks: [u64; 3],
        /// What it works on.
        48 => bytes: u64,
        /// The AI CPU's kernel.
        60 => ids: IdWords,
        /// The kernel's number of turns.
        65 => turns: u8,
        /// This turn, from 0.
        66 => turn: u8,
    }
}

impl ComputeTurn {
    /// What happens between each tick and the next.
    pub const PHASES: [&str; 2] = ["WaitCompute", "Compute"];
}

layout! {
    /// An HCCL task that the AI CPU launched, as older collectors wrote it.
    pub struct HcclTask: 256 {
        /// What it does.
        24 => details: TaskDetails,
        /// The second of its [`IdWords`], or the whole task id on the 950.
        140 => task: u32,
        /// The first of its [`IdWords`].
        144 => stream: u16,
    }
}

layout! {
    /// The HCCL operator that a kernel expands. It is reported while the kernel runs.
    pub struct HcclOp: 256 {
        /// What it does.
        24 => details: OpDetails,
        /// The number of ranks in its group.
        50 => group_size: u32,
        /// The first of the kernel's [`IdWords`].
        54 => stream: u16,
        /// The second of them, or the whole task id on the 950.
        56 => task: u32,
    }
}

layout! {
    /// Names the first or the last task that a kernel put on an operator's main stream.
    pub struct MainStreamTask: 256 {
        /// The kernel.
        24 => kernel: IdWords,
        /// The task.
        28 => task: IdWords,
        /// [`FIRST`](Self::FIRST) or [`LAST`](Self::LAST).
        32 => position: u16,
    }
}

impl MainStreamTask {
    /// The position of the first task.
    pub const FIRST: u16 = 0;
    /// The position of the last task.
    pub const LAST: u16 = 1;
}

layout! {
    /// Up to two HCCL tasks that the AI CPU launched.
    pub struct HcclTaskPair: 256 {
        /// The tasks. An empty slot has the group 0.
        24 => slots: [PackedTask; 2],
    }
}

impl HcclTaskPair {
    /// The slots in use.
    pub fn tasks(&self) -> impl Iterator<Item = &PackedTask> {
        self.slots.iter().filter(|task| task.group != 0)
    }
}

layout! {
    /// [`TaskDetails`] in less room, with the task's ids.
    pub struct PackedTask: 116 {
        /// The hash of its name.
        0 => name: u64,
        /// The hash of its group's name.
        16 => group: u64,
        /// This rank's number within the group.
        24 => local_rank: u32,
        /// The peer's number within the group.
        28 => remote_rank: u32,
        /// The number of ranks in the group.
        32 => group_size: u32,
        /// The notification that it sets or waits for.
        40 => notify: u64,
        /// When it was launched.
        48 => tick: u64,
        /// HCCL's estimate of its duration.
        56 => estimate_us: f64,
        /// What it moves.
        80 => bytes: u64,
        /// The second of its [`IdWords`], or the whole task id on the 950.
        88 => task: u32,
        /// The first of its [`IdWords`].
        96 => stream: u16,
        /// Its lane within the operator.
        98 => plane: u16,
        /// The elements' data type.
        101 => data_type: u8,
        /// The kind of link.
        102 => link: u8,
        /// The engine.
        103 => transport: u8,
        /// What an RDMA send carries.
        104 => rdma_type: u8,
    }
}

impl PackedTask {
    /// The fields that it shares with the host's record.
    pub fn details(&self) -> TaskDetails {
        let Self { name, group, local_rank, remote_rank, group_size, notify, estimate_us, bytes, .. } = *self;
        TaskDetails {
            name,
            group,
            local_rank,
            remote_rank,
            group_size,
            plane: self.plane.into(),
            context: NONE,
            notify,
            estimate_us,
            bytes,
            data_type: self.data_type.into(),
            link: self.link.into(),
            transport: self.transport.into(),
            rdma_type: self.rdma_type.into(),
            ..TaskDetails::default()
        }
    }
}
