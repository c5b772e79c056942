//! The operators and tasks of HCCL that the AI CPU launches.

use crate::device::IdWords;
use crate::hccl::{OpDetails, TaskDetails};
use crate::host::NONE;
use crate::layout::layout;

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
