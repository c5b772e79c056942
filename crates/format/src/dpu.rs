//! The host's records of what a data processing unit (DPU) ran. Their header's stamp is the end.

use crate::host::{Header, framed_by_header};
use crate::layout::layout;

/// The DPU's number in a word whose top four bits give the kind of device.
pub fn dpu_id(device_word: u16) -> u16 {
    device_word & 0xFFF
}

layout! {
    /// A kernel.
    pub struct DpuTrack: 64 {
        /// The header.
        0 => header: Header,
        /// The DPU, for [`dpu_id`].
        24 => device_word: u16,
        /// The stream.
        26 => stream: u16,
        /// The task.
        28 => task: u32,
        /// The runtime's task type.
        32 => runtime_type: u32,
        /// The stamp of its start.
        40 => start: u64,
    }
}

impl DpuTrack {
    /// The stream's stem.
    pub const STREAM: &str = "compact.dpu_track";
}

layout! {
    /// A step of a collective. The enumerations are HCCL's.
    pub struct DpuHcclInfo: 256 {
        /// The header.
        0 => header: Header,
        /// The hash of its name.
        24 => name: u64,
        /// The hash of its communicator's name.
        40 => group: u64,
        /// This rank, within the group.
        48 => local_rank: u32,
        /// The peer, within the group.
        52 => remote_rank: u32,
        /// The number of ranks in the group.
        56 => rank_count: u32,
        /// The notification.
        64 => notify: u64,
        /// The stamp of its start.
        72 => start: u64,
        /// For [`DpuHcclInfo::estimate_us`].
        80 => estimate: u64,
        /// The bytes that it moves.
        104 => bytes: u64,
        /// The task.
        112 => task: u32,
        /// The task of the AI CPU that asked for it.
        116 => aicpu_task: u32,
        /// The stream.
        120 => stream: u16,
        /// Its lane within the collective.
        122 => plane: u16,
        /// The NPU of that AI CPU.
        124 => npu: u16,
        /// The DPU, for [`dpu_id`].
        126 => device_word: u16,
        /// The reduction.
        128 => reduction: u8,
        /// The elements' type.
        129 => data_type: u8,
        /// The link.
        130 => link: u8,
        /// The transport.
        131 => transport: u8,
        /// What an RDMA send carries.
        132 => rdma_type: u8,
    }
}

impl DpuHcclInfo {
    /// The stream's stem.
    pub const STREAM: &str = "additional.dpu_hccl_info";

    /// HCCL's estimate of the duration. It is declared as a double but read by the vendor as an
    /// integer. Either is understood, since every plausible integer is a subnormal double.
    pub fn estimate_us(&self) -> Option<f64> {
        let double = f64::from_bits(self.estimate);
        Some(if double.is_subnormal() { self.estimate as f64 } else { double }).filter(|us| (0.0..1e15).contains(us))
    }
}

framed_by_header!(DpuTrack, DpuHcclInfo);
