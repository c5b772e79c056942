//! What a program or a graph marks: the device's step trace, and msproftx and mstx on the host.

use crate::device::{IdMode, TsHeader, TsRecord};
use crate::host::{Header, framed_by_header};
use crate::layout::layout;
use crate::{Chip, Names, Scheduler};

layout! {
    /// A point of the step trace, in `ts_track.data`.
    pub struct StepRecord: 40 {
        /// The header.
        0 => header: TsHeader,
        /// The graph's own count of its runs, the number of a user step, or the id of a mark.
        16 => index: u64,
        /// The graph.
        24 => model: u64,
        /// The stream, with flags on top.
        32 => stream: u16,
        /// The task that marked it.
        34 => task: u16,
        /// What it marks: a [`StepTag`].
        36 => tag: u16,
    }
}

layout! {
    /// A [`StepRecord`] of the 950.
    pub struct StepRecordV6: 40 {
        /// The header.
        0 => header: TsHeader,
        /// As in [`StepRecord`].
        16 => index: u64,
        /// The graph.
        24 => model: u64,
        /// What it marks: a [`StepTag`].
        32 => tag: u16,
        /// The stream.
        34 => stream: u16,
        /// The task that marked it.
        36 => task: u32,
    }
}

/// A point of the step trace, in any layout. [`StepRecord`] says what the fields mean.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[expect(missing_docs)]
pub struct StepPoint {
    pub tick: u64,
    pub index: u64,
    pub model: u64,
    pub stream: Option<u16>,
    pub task: u32,
    pub tag: u16,
}

impl StepPoint {
    /// The point in a record of `ts_track.data`, if it holds one.
    pub fn of(record: &TsRecord, chip: Chip, mode: IdMode) -> Option<Self> {
        (record.header.tag == TsRecord::STEP_TRACE).then(|| {
            let tick = record.header.tick;
            if chip.scheduler() == Some(Scheduler::StarsV6) {
                let StepRecordV6 { index, model, stream, task, tag, .. } = zerocopy::transmute!(*record);
                return Self { tick, index, model, stream: Some(stream), task, tag };
            }
            let StepRecord { index, model, stream, task, tag, .. } = zerocopy::transmute!(*record);
            Self { tick, index, model, stream: Some(stream & mode.stream_bits()), task: task.into(), tag }
        })
    }

    /// What it marks.
    pub fn meaning(&self) -> StepTag {
        match self.tag {
            0 => StepTag::ModelStart,
            1 => StepTag::ModelEnd,
            2 => StepTag::ForwardStart,
            3 => StepTag::BackwardEnd,
            4 => StepTag::IterationEnd,
            11 => StepTag::Mark,
            12 => StepTag::RangeEdge,
            10_000..20_000 => StepTag::AllReduce,
            20_000..60_000 => StepTag::GetNext,
            60_000 | 60_001 => StepTag::UserStep,
            _ => StepTag::Unknown,
        }
    }

    /// For an all-reduce, a GetNext or a user step: whether this is its start or its end.
    pub fn is_start(&self) -> bool {
        self.tag.is_multiple_of(2)
    }
}

/// What a [`StepPoint`] marks. The points of a graph come first, in the order in which it passes them.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum StepTag {
    /// A graph was launched. It may loop for many iterations.
    ModelStart,
    /// The forward pass begins.
    ForwardStart,
    /// The backward pass ends.
    BackwardEnd,
    /// An iteration ends.
    IterationEnd,
    /// The graph returns.
    ModelEnd,
    /// Either end of an all-reduce of gradients.
    AllReduce,
    /// Either end of fetching a batch.
    GetNext,
    /// Either end of a step that the program marked.
    UserStep,
    /// An mstx mark or, before CANN 9.1, also either end of a range.
    Mark,
    /// Either end of an mstx range.
    RangeEdge,
    /// A tag without a known meaning.
    Unknown,
}

/// Whether the `cannVersion` of `info.json` is one that gives ranges a tag of their own.
pub fn has_range_tag(cann_version: &str) -> bool {
    let mut numbers = cann_version.split('.').map(|part| part.parse::<u32>().unwrap_or(0));
    (numbers.next(), numbers.next()) >= (Some(9), Some(1))
}

layout! {
    /// A mark or range on the host, or one segment of it if its message is long.
    pub struct MarkRecord: 256 {
        /// The header.
        0 => header: Header,
        /// 0 for msproftx, 1 for mstx.
        24 => api: u16,
        /// With mstx: the segment's place in the message.
        26 => segment: u16,
        /// The process that set it.
        36 => process: u32,
        /// The thread that set it. The header has the one that reported it.
        40 => thread: u32,
        /// With msproftx: the category.
        44 => category: u32,
        /// One of [`MarkRecord::KINDS`].
        48 => kind: u32,
        /// With msproftx: the payload's type.
        52 => payload_type: i32,
        /// With msproftx: the payload.
        56 => payload: i64,
        /// The stamp of its start.
        64 => start: u64,
        /// The stamp of its end.
        72 => end: u64,
        /// With mstx: its id, which the device repeats.
        80 => id: u64,
        /// With mstx: the hash of its domain.
        88 => domain: u64,
        /// With msproftx: the message's type.
        96 => message_type: i32,
        /// The message, up to the first NUL.
        100 => text: [u8; 156],
    }
}

impl MarkRecord {
    /// The stream's stem.
    pub const STREAM: &str = "additional.msproftx";
    /// The calls that set it.
    pub const KINDS: Names = Names(&[(0, "marker push/pop start/end marker_ex")]);

    /// Its id, if mstx set it.
    pub fn mstx_id(&self) -> Option<u64> {
        (self.api == 1).then_some(self.id)
    }

    /// Whether it has a length.
    pub fn is_range(&self) -> bool {
        matches!(self.kind, 1 | 2)
    }

    /// This segment of the message. It may begin or end inside a character.
    pub fn message(&self) -> &[u8] {
        &self.text[..memchr::memchr(0, &self.text).unwrap_or(self.text.len())]
    }
}

framed_by_header!(MarkRecord);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranges_have_their_own_tag_from_cann_9_1() {
        let versions = ["", "8.5.0", "9", "9.0.T100", "9.1.0-beta.1", "10.0.0"];
        assert_eq!(versions.map(has_range_tag), [false, false, false, false, true, true]);
    }
}
