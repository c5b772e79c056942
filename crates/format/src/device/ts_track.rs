//! `ts_track.data`: what the scheduler's firmware reports.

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

    /// The record as a flip, if it is one.
    pub fn flip(&self) -> Option<&TaskFlip> {
        (self.header.tag == TaskFlip::TAG).then_some(zerocopy::transmute_ref!(self))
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
