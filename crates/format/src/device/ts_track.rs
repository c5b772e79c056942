//! `ts_track.data`: what the scheduler's firmware reports.

use super::IdWords;
use crate::Record;
use crate::layout::layout;

layout! {
    /// The head of every record.
    pub struct TsHeader: 16 {
        /// 1 if the device wrote it.
        0 => mode: u8,
        /// The kind of record.
        1 => tag: u8,
        /// The record's size.
        2 => size: u16,
        /// When it happened.
        8 => tick: u64,
    }
}

layout! {
    /// Any record of the stream. Its tag says which layout to view it as.
    pub struct TsRecord: 40 {
        /// The header.
        0 => header: TsHeader,
    }
}

impl TsRecord {
    /// The stream's stem.
    pub const STREAM: &str = "ts_track.data";

    /// The tag of a step trace or of a user's mark.
    pub const STEP_TRACE: u8 = 10;

    /// The record as a change of a copy's or a task's state, if it is one.
    pub fn progress(&self) -> Option<&TaskProgress> {
        matches!(self.header.tag, TaskProgress::COPY | TaskProgress::TASK).then_some(zerocopy::transmute_ref!(self))
    }

    /// The record as a block count, if it is one.
    pub fn block_count(&self) -> Option<&BlockCount> {
        (self.header.tag == BlockCount::TAG).then_some(zerocopy::transmute_ref!(self))
    }

    /// The record as a flip, if it is one.
    pub fn flip(&self) -> Option<&TaskFlip> {
        (self.header.tag == TaskFlip::TAG).then_some(zerocopy::transmute_ref!(self))
    }
}

impl TsHeader {
    /// More than the size of any record.
    pub const MAX_RECORD_BYTES: usize = 256;

    /// The size of the record at the start of `bytes`, on the 310, where sizes vary.
    pub fn size_of_record(bytes: &[u8]) -> Option<usize> {
        let (header, _) = <Self as zerocopy::FromBytes>::ref_from_prefix(bytes).ok()?;
        let size = usize::from(header.size);
        let fits_tag = match header.tag {
            TsTimeline::TAG => size == size_of::<TsTimeline>(),
            TsCounters::TAG => size == size_of::<TsCounters>(),
            TsRecord::STEP_TRACE..=BlockCount::TAG => size == size_of::<TsRecord>(),
            1..TsRecord::STEP_TRACE => size >= size_of::<Self>() && size.is_multiple_of(8),
            _ => false,
        };
        (header.mode <= 1 && fits_tag).then_some(size)
    }
}

impl Record for TsRecord {
    fn is_framed(&self) -> bool {
        usize::from(self.header.size) == size_of::<Self>()
    }
}

layout! {
    /// A stream's task ids wrapped, or the stream was destroyed.
    pub struct TaskFlip: 40 {
        /// The header.
        0 => header: TsHeader,
        /// The stream.
        16 => stream: u16,
        /// How often the stream has wrapped; 0xFFFF if it was destroyed.
        18 => number: u16,
        /// The id that the flip itself took.
        22 => task: u16,
    }
}

impl TaskFlip {
    /// The record's tag.
    pub const TAG: u8 = 14;
}

layout! {
    /// A task that the firmware runs itself was received, began or ended.
    pub struct TaskProgress: 40 {
        /// The header.
        0 => header: TsHeader,
        /// The stream, in bits 0-10.
        16 => stream: u16,
        /// The task.
        18 => task: u16,
        /// For a task, its runtime type. For a copy, its state in the low byte.
        20 => kind: u16,
        /// For a task, its state.
        22 => task_state: u8,
    }
}

impl TaskProgress {
    /// The tag of a copy's record.
    pub const COPY: u8 = 11;
    /// The tag of any other task's record.
    pub const TASK: u8 = 12;
    /// The state of a task that has reached the firmware.
    pub const RECEIVED: u8 = 0;
    /// The state of a task that runs.
    pub const STARTED: u8 = 1;
    /// The state of a task that is done.
    pub const ENDED: u8 = 2;
    /// The runtime type of an AI CPU kernel.
    pub const AI_CPU: u16 = 1;

    /// The state that was reached.
    pub fn state(&self) -> u8 {
        if self.header.tag == Self::COPY { self.kind as u8 } else { self.task_state }
    }
}

layout! {
    /// The blocks of a kernel that was tiled on the device, which the host cannot know.
    pub struct BlockCount: 40 {
        /// The header.
        0 => header: TsHeader,
        /// The stream and the task.
        16 => ids: IdWords,
        /// The number of blocks on its main kind of core.
        20 => block_count: u16,
        /// Blocks on the other kind, for each of those.
        22 => mix_ratio: u16,
    }
}

impl BlockCount {
    /// The record's tag.
    pub const TAG: u8 = 15;
}

layout! {
    /// On the 310, a change of a task's state.
    pub struct TsTimeline: 32 {
        /// 1 if the device wrote it.
        0 => mode: u8,
        /// [`TAG`](Self::TAG).
        1 => tag: u8,
        /// The record's size.
        2 => size: u16,
        /// The runtime's task type.
        8 => runtime_type: u16,
        /// The state that was reached.
        10 => state: u16,
        /// The stream.
        12 => stream: u16,
        /// The task.
        14 => task: u16,
        /// When it happened.
        16 => tick: u64,
    }
}

impl TsTimeline {
    /// The record's tag.
    pub const TAG: u8 = 3;
    /// The state of a task that runs.
    pub const STARTED: u16 = 2;
    /// The state of a task that is done.
    pub const ENDED: u16 = 3;
}

layout! {
    /// On the 310, the performance counters of a kernel.
    pub struct TsCounters: 112 {
        /// 1 if the device wrote it.
        0 => mode: u8,
        /// [`TAG`](Self::TAG).
        1 => tag: u8,
        /// The record's size.
        2 => size: u16,
        /// The stream.
        10 => stream: u16,
        /// The task.
        12 => task: u16,
        /// The counters, in the order of the events in `sample.json`.
        24 => counters: [u64; 8],
        /// Cycles, summed over blocks.
        88 => cycles: u64,
    }
}

impl TsCounters {
    /// The record's tag.
    pub const TAG: u8 = 4;
}
