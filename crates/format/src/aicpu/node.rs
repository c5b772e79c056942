//! The phases of each operator that ran on the AI CPU.

use crate::Record;
use crate::device::IdWords;
use crate::host::{Header, MAGIC};
use crate::layout::layout;

layout! {
    /// One run of an operator.
    pub struct Node: 256 {
        /// The header.
        0 => header: Header,
        /// The stream and the task.
        24 => ids: IdWords,
        /// Its times.
        32 => run: NodeRun,
    }
}

layout! {
    /// The same, in the stream of older collectors.
    pub struct OldNode: 128 {
        /// [`MAGIC`].
        0 => magic: u16,
        /// [`TAG`](Self::TAG).
        2 => tag: u16,
        /// The stream and the task.
        4 => ids: IdWords,
        /// Its times.
        8 => run: NodeRun,
    }
}

layout! {
    /// The times of one run. Those in microseconds are on a clock of the AI CPU's own.
    pub struct NodeRun: 108 {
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

impl OldNode {
    /// The stream's stem.
    pub const STREAM: &str = "DATA_PREPROCESS.AICPU";
    /// The record's tag.
    pub const TAG: u16 = 60;
}

impl Record for OldNode {
    fn is_framed(&self) -> bool {
        self.magic == MAGIC && self.tag == Self::TAG
    }
}
