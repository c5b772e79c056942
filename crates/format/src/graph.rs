//! What the host reports about graphs: those that the graph engine compiles, and those that the
//! runtime captures from streams and replays.

use zerocopy::FromBytes;

use crate::host::{Header, MAGIC, Tensor, framed_by_header};
use crate::layout::layout;

layout! {
    /// The name of a loaded model.
    pub struct ModelName: 256 {
        /// The header.
        0 => header: Header,
        /// The hash of its name.
        24 => name: u64,
        /// The graph that it was compiled from.
        32 => graph: u32,
        /// The model.
        36 => model: u32,
    }
}

layout! {
    /// The streams that together carry one stream of a graph.
    pub struct LogicalStream: 256 {
        /// The header.
        0 => header: Header,
        /// The graph's stream.
        24 => logical: u32,
        /// The slots in use.
        28 => count: u32,
        /// The device's streams.
        32 => slots: [u32; 56],
    }
}

layout! {
    /// An operator that the compiler made of several.
    pub struct FusedOperator: 256 {
        /// The header.
        0 => header: Header,
        /// The hash of its name.
        24 => name: u64,
        /// The slots in use.
        32 => count: u32,
        /// The size of its inputs.
        36 => input_bytes: u64,
        /// The size of its outputs.
        44 => output_bytes: u64,
        /// The size of its weights.
        52 => weight_bytes: u64,
        /// The size of its workspace.
        60 => workspace_bytes: u64,
        /// The sum of those.
        68 => total_bytes: u64,
        /// The hashes of the original operators' names.
        76 => slots: [u64; 8],
    }
}

layout! {
    /// Memory that the compiler set aside for an operator of a static graph.
    pub struct StaticMemory: 256 {
        /// The header.
        0 => header: Header,
        /// The size.
        24 => bytes: i64,
        /// The hash of the operator's name; 0 for the graph's total.
        32 => operator: u64,
        /// The first node that needs it.
        40 => first_node: u64,
        /// The last node that needs it, or at least [`FOREVER`](Self::FOREVER).
        48 => last_node: u64,
        /// The size of all of the graph's static memory.
        56 => graph_bytes: u64,
        /// The hash of the dynamic operator that the graph is part of, or 0.
        64 => parent: u64,
        /// The graph.
        72 => graph: u32,
    }
}

layout! {
    /// A stream began to record into a captured graph, or that graph was destroyed.
    pub struct CaptureStream: 64 {
        /// The header.
        0 => header: Header,
        /// [`DESTROYED`](Self::DESTROYED), or 0.
        24 => status: u16,
        /// The graph's stream, on which the tasks are replayed.
        26 => model_stream: u16,
        /// The stream on which the user launched them.
        28 => original_stream: u16,
        /// The captured graph. Its ids are unrelated to those of compiled models.
        30 => model: u16,
        /// The device.
        32 => device: u16,
    }
}

layout! {
    /// An operator of a captured graph. Its tensors follow.
    pub struct CapturedOperator: 88 {
        /// The header.
        0 => header: Header,
        /// The captured graph.
        24 => model: u32,
        /// The device.
        28 => device: u32,
        /// The stream.
        32 => stream: u32,
        /// The task.
        36 => task: u32,
        /// One of [`CORE_TYPES`](crate::host::CORE_TYPES).
        40 => core_type: u32,
        /// The number of blocks on its main kind of core.
        44 => block_count: u16,
        /// Blocks on the other kind, for each of those.
        46 => mix_ratio: u16,
        /// The hash of its name.
        48 => name: u64,
        /// The hash of its type.
        56 => op_type: u64,
        /// The hash of its attributes' text, or 0.
        64 => attributes: u64,
        /// Not 0 if it may compute in HF32.
        80 => flags: u32,
        /// The number of tensors.
        84 => count: u32,
    }
}

layout! {
    /// A [`CapturedOperator`] in a record of fixed size.
    pub struct FixedCapturedOperator: 256 {
        /// The header.
        0 => header: Header,
    }
}

framed_by_header!(ModelName, LogicalStream, FusedOperator, StaticMemory, CaptureStream, FixedCapturedOperator);

impl ModelName {
    /// The stream's stem.
    pub const STREAM: &str = "additional.graph_id_map";
}

impl LogicalStream {
    /// The stream's stem.
    pub const STREAM: &str = "additional.logic_stream_info";

    /// The device's streams.
    pub fn streams(&self) -> impl Iterator<Item = u32> + use<> {
        self.slots.into_iter().take(self.count as usize)
    }
}

impl FusedOperator {
    /// The stream's stem.
    pub const STREAM: &str = "additional.fusion_op_info";

    /// The hashes of the original operators' names.
    pub fn originals(&self) -> impl Iterator<Item = u64> + use<> {
        self.slots.into_iter().take(self.count as usize)
    }
}

impl StaticMemory {
    /// The stream's stem.
    pub const STREAM: &str = "additional.static_op_mem";
    /// The last node of memory that is never given to another operator.
    pub const FOREVER: u64 = 0xFFFF_FFFE;
}

impl CaptureStream {
    /// The stream's stem.
    pub const STREAM: &str = "compact.capture_stream_info";
    /// The status that ends a graph.
    pub const DESTROYED: u16 = 1;
}

impl CapturedOperator {
    /// The stem of the stream whose records state their size.
    pub const STREAM: &str = "variable.capture_op_info";
    /// The stem of the stream of [`FixedCapturedOperator`]s.
    pub const FIXED_STREAM: &str = "additional.capture_op_info";
    /// Room for over 20,000 tensors.
    pub const MAX_RECORD_BYTES: usize = 1 << 20;

    /// The size of the record at the start of `bytes`, if one starts there.
    pub fn size_of_record(bytes: &[u8]) -> Option<usize> {
        let (record, _) = Self::ref_from_prefix(bytes).ok()?;
        let size = size_of::<Header>().checked_add(record.header.length as usize)?;
        let needed = (record.count as usize).checked_mul(size_of::<Tensor>())?.checked_add(size_of::<Self>())?;
        (record.header.magic == MAGIC && (needed..needed + size_of::<Tensor>()).contains(&size)).then_some(size)
    }

    /// The operator of a record of either form, and as many of its tensors as the record holds.
    pub fn parse(record: &[u8]) -> Option<(&Self, &[Tensor])> {
        let (operator, rest) = Self::ref_from_prefix(record).ok()?;
        let (slots, _) = <[Tensor]>::ref_from_prefix(rest).ok()?;
        Some((operator, &slots[..slots.len().min(operator.count as usize)]))
    }
}
