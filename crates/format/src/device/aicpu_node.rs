//! The phases of each operator that ran on the AI CPU.

use super::IdWords;
use crate::Record;
use crate::host::{Header, framed_by_header};
use crate::layout::layout;

layout! {
    /// Type 0 of `aicpu.data`.
    pub struct AiCpuNode: 256 {
        /// The header.
        0 => header: Header,
        /// The stream and the task.
        24 => ids: IdWords,
        /// Its times.
        32 => run: AiCpuRun,
    }
}

layout! {
    /// The same, in the stream of older collectors.
    pub struct OldAiCpuNode: 128 {
        /// [`MAGIC`](crate::host::MAGIC).
        0 => magic: u16,
        /// [`TAG`](Self::TAG).
        2 => tag: u16,
        /// The stream and the task.
        4 => ids: IdWords,
        /// Its times.
        8 => run: AiCpuRun,
    }
}

layout! {
    /// The times of one run. Those in microseconds are on a clock of the AI CPU's own.
    pub struct AiCpuRun: 108 {
        /// When it began.
        8 => start_tick: u64,
        /// When it began to compute.
        16 => compute_start_us: u64,
        /// When it began to copy its results.
        24 => copy_start_us: u64,
        /// When it had copied them.
        32 => copy_end_us: u64,
        /// When it ended.
        48 => end_tick: u64,
        /// When the scheduler handed it to the AI CPU.
        64 => submit_tick: u64,
        /// When the AI CPU was done with it.
        88 => done_tick: u64,
        /// How long it took to reach a thread.
        100 => dispatch_us: u32,
    }
}

impl AiCpuNode {
    /// The stream's stem.
    pub const STREAM: &str = "aicpu.data";
    /// The record's type.
    pub const KIND: u32 = 0;
}

framed_by_header!(AiCpuNode);

impl OldAiCpuNode {
    /// The stream's stem.
    pub const STREAM: &str = "DATA_PREPROCESS.AICPU";
    /// The record's tag.
    pub const TAG: u16 = 60;
}

impl Record for OldAiCpuNode {
    fn is_framed(&self) -> bool {
        self.magic == crate::host::MAGIC && self.tag == Self::TAG
    }
}
