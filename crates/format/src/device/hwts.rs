//! `hwts.data` and `aicore.data`: the task log and the performance counters of the 910A and the
//! 310P family. Chips with separate vector cores write a second stream of each for them.

use super::StarsHeader;
use crate::layout::layout;
use crate::{Names, Record};

/// The kinds of task.
pub const HWTS_TYPES: Names = Names(&[
    (0, "AI_CORE AI_CPU AIV_SQE PLACE_HOLDER_SQE EVENT_RECORD_SQE"),
    (5, "EVENT_WAIT_SQE NOTIFY_RECORD_SQE NOTIFY_WAIT_SQE WRITE_VALUE_SQE SDMA_SQE"),
]);

layout! {
    /// The start or the end of a task, or of one of its blocks.
    pub struct HwtsLog: 64 {
        /// Bits 0-2 the function, 4-7 a rolling count.
        0 => head: u8,
        /// For a task, one of [`HWTS_TYPES`].
        1 => task_type: u8,
        /// [`StarsHeader::MAGIC`].
        2 => magic: u16,
        /// The task.
        6 => task: u16,
        /// When it happened.
        8 => tick: u64,
        /// The stream, in its [`STREAM_BITS`](super::STREAM_BITS).
        16 => stream: u16,
    }
}

impl HwtsLog {
    /// The stream's stem.
    pub const STREAM: &str = "hwts.data";
    /// The stem of the vector cores' stream.
    pub const VECTOR_STREAM: &str = "hwts.aiv_data";
    /// The function of a task's start.
    pub const TASK_START: u8 = 0;
    /// The function of a task's end.
    pub const TASK_END: u8 = 1;

    /// What happened.
    pub fn function(&self) -> u8 {
        self.head & 7
    }

    /// Goes up by one, modulo 16, with each record of a stream.
    pub fn count(&self) -> u8 {
        self.head >> 4
    }
}

impl Record for HwtsLog {
    fn is_framed(&self) -> bool {
        self.magic == StarsHeader::MAGIC
    }
}

layout! {
    /// The counters of one kernel run. It has no time.
    pub struct HwtsPmu: 128 {
        /// [`StarsHeader::MAGIC`].
        2 => magic: u16,
        /// The task.
        6 => task: u16,
        /// Cycles, summed over blocks.
        16 => cycles: u64,
        /// The counters, in the order of the events in `sample.json`.
        32 => counters: [u64; 8],
        /// The stream, in its [`STREAM_BITS`](super::STREAM_BITS).
        96 => stream: u16,
    }
}

impl HwtsPmu {
    /// The stream's stem.
    pub const STREAM: &str = "aicore.data";
    /// The stem of the vector cores' stream.
    pub const VECTOR_STREAM: &str = "aiVectorCore.data";
}

impl Record for HwtsPmu {
    fn is_framed(&self) -> bool {
        self.magic == StarsHeader::MAGIC
    }
}
