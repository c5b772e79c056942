//! What the runtime reports about tasks and streams.

use super::{Header, framed_by_header};
use crate::Names;
use crate::layout::layout;

/// The runtime's task types, for captures that lost their dictionary.
pub const RUNTIME_TYPES: Names = Names(&[
    (0, "KERNEL_AICORE KERNEL_AICPU EVENT_RECORD EVENT_WAIT KERNEL_FUSION MEMCPY_ASYNC MAINTENANCE CREATE_STREAM"),
    (12, "MODEL_MAINTAINCE MODEL_EXECUTE NOTIFY_WAIT NOTIFY_RECORD RDMA_SEND"),
    (18, "STREAM_SWITCH STREAM_ACTIVE LABEL_SET"),
    (23, "PROFILER_TRACE EVENT_RESET RDMA_DB_SEND PROFILER_TRACE_EX"),
    (30, "CCU_LAUNCH"),
    (50, "STARS_COMMON"),
    (52, "FFTS_PLUS CMO BARRIER WriteValueTask"),
    (64, "PROFILING_ENABLE PROFILING_DISABLE KERNEL_AIVEC MODEL_END_GRAPH"),
    (83, "DEVICE_RINGBUFFER_CONTROL"),
    (86, "TASK_TIMEOUT_SET"),
    (92, "REDUCE_ASYNC_V2"),
    (98, "FLIP_TASK"),
    (103, "NOP"),
    (107, "KERNEL_FUSION KERNEL_MIX_AIC KERNEL_MIX_AIV"),
    (113, "MEM_WRITE_VALUE MEM_WAIT_VALUE"),
    (126, "CAPTURE_RECORD CAPTURE_WAIT"),
]);

/// The runtime type of a task that copies.
pub const COPY_TASK: &str = "MEMCPY_ASYNC";

/// The one of [`CORE_TYPES`](super::CORE_TYPES) on which tasks of a runtime type run, if that tells.
pub fn core_type_of(runtime_type: &str) -> Option<&'static str> {
    Some(match runtime_type {
        "KERNEL_AICORE" => "AI_CORE",
        "KERNEL_AIVEC" | "KERNEL_SIMT" => "AI_VECTOR_CORE",
        "KERNEL_MIX_AIC" => "MIX_AIC",
        "KERNEL_MIX_AIV" => "MIX_AIV",
        "KERNEL_AICPU" => "AI_CPU",
        _ => return None,
    })
}

layout! {
    /// A task put on a stream.
    pub struct TaskTrack: 64 {
        /// The header.
        0 => header: Header,
        /// Bits 0-11 the device; bits 12-15 its kind, 0 for an NPU.
        24 => device_word: u16,
        /// The stream.
        26 => stream: u16,
        /// The task's id, or its lower half on the 950.
        28 => task: u16,
        /// The batch as reported, the number of a flip, or the id's upper half on the 950.
        30 => batch: u16,
        /// The runtime's task type.
        32 => runtime_type: u64,
        /// The hash of the kernel's name, or 0.
        40 => kernel_name: u64,
        /// With a length of 40, the number of blocks.
        48 => block_count: u16,
        /// With a length of 40, the mix ratio in bits 0-2.
        52 => mix_word: u8,
    }
}

layout! {
    /// The end of a SIMT kernel's [`TaskTrack`].
    pub struct SimtTrack: 64 {
        /// The blocks along x, y and z.
        48 => grid: [u16; 3],
        /// The threads of a block along x, y and z.
        54 => block: [u16; 3],
    }
}

/// The length in the header of a task track that describes its kernel's blocks.
const EXTENDED_LENGTH: u32 = 40;

impl TaskTrack {
    /// The stream's stem.
    pub const STREAM: &str = "compact.task_track";
    /// The runtime type that marks a wrap of a stream's ids, or the stream's end.
    pub const FLIP: u64 = 98;
    /// The runtime type of housekeeping that never reaches the device.
    pub const MAINTENANCE: u64 = 6;

    /// The NPU; `None` for a DPU.
    pub fn npu(&self) -> Option<u16> {
        (self.device_word >> 12 == 0).then_some(self.device_word)
    }

    /// The task's id on a chip with [wide ids](crate::Chip::has_wide_task_ids).
    pub fn wide_task(&self) -> u32 {
        u32::from(self.batch) << 16 | u32::from(self.task)
    }

    /// For a SIMT kernel, whose record has these in place of block counts: the dimensions of its
    /// grid and of each block, if this collector reports them.
    pub fn simt_dimensions(&self) -> Option<[[u16; 3]; 2]> {
        let simt: &SimtTrack = zerocopy::transmute_ref!(self);
        (self.header.length == EXTENDED_LENGTH).then_some([simt.grid, simt.block])
    }

    /// The block counts of the main and the other kind of core, if this collector reports them.
    pub fn blocks(&self) -> Option<(u32, u32)> {
        let count = u32::from(self.block_count);
        (self.header.length == EXTENDED_LENGTH).then_some((count, count * u32::from(self.mix_word & 7)))
    }
}

layout! {
    /// Says how the 910B packs ids into its device records.
    pub struct StreamSpec: 64 {
        /// The header.
        0 => header: Header,
        /// 1 if stream ids are 15 bits wide.
        24 => expanded: u8,
    }
}

impl StreamSpec {
    /// The stream's stem.
    pub const STREAM: &str = "compact.expand_stream_spec";
}

/// The directions of a copy.
pub const COPY_DIRECTIONS: Names = Names(&[
    (0, "host to host, host to device, device to host, device to device, managed memory"),
    (5, "addr device to device, host to device ex, device to host ex"),
]);

layout! {
    /// An asynchronous copy. Its tasks have its thread and its stamp.
    pub struct CopyInfo: 64 {
        /// The header.
        0 => header: Header,
        /// Its size.
        24 => bytes: u64,
        /// The most that one task moves.
        32 => bytes_per_task: u64,
        /// One of [`COPY_DIRECTIONS`].
        40 => direction: u16,
    }
}

impl CopyInfo {
    /// The stream's stem.
    pub const STREAM: &str = "compact.memcpy_info";
}

framed_by_header!(TaskTrack, StreamSpec, CopyInfo);
