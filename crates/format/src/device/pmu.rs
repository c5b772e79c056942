//! `ffts_profile.data`: the performance counters of each kernel.

use super::{IdWords, StarsHeader};
use crate::Record;
use crate::layout::layout;

/// A kind of AI Core.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Core {
    /// Multiplies matrices.
    Cube,
    /// Works element by element.
    Vector,
}

impl Core {
    /// Its name in the lake.
    pub fn name(self) -> &'static str {
        if self == Self::Cube { "cube" } else { "vector" }
    }

    /// The kind that the lowest bit of a record's core word stands for.
    fn of_bit(word: u16) -> Self {
        if word & 1 == 0 { Self::Cube } else { Self::Vector }
    }
}

layout! {
    /// The counters of a whole kernel on its main kind of core, or of one block on one core.
    pub struct StarsPmu: 128 {
        /// The header.
        0 => header: StarsHeader,
        /// The stream and the task.
        4 => ids: IdWords,
        /// One of [`CONTEXT_TYPES`](super::CONTEXT_TYPES).
        16 => context_type: u8,
        /// The context, if the task is FFTS+.
        18 => context_word: u16,
        /// Bits 13-15 the FFTS type. For a block, bit 0 is set on a vector core.
        20 => core_word: u16,
        /// Cycles, summed over blocks.
        32 => cycles: u64,
        /// The counters, in the order of the events in `sample.json`.
        48 => counters: [u64; 8],
        /// When counting began.
        112 => start_tick: u64,
        /// When counting ended.
        120 => end_tick: u64,
    }
}

impl StarsPmu {
    /// The stream's stem.
    pub const STREAM: &str = "ffts_profile.data";
    /// The function of a whole kernel's record.
    pub const KERNEL: u8 = 40;
    /// The function of a block's record.
    pub const BLOCK: u8 = 41;
    /// The FFTS type of a task that has contexts.
    pub const FFTS_PLUS: u16 = 4;

    fn ffts_type(&self) -> u16 {
        self.core_word >> 13
    }

    /// The context that was measured.
    pub fn context(&self) -> Option<u16> {
        (self.header.function() == Self::BLOCK || self.ffts_type() == Self::FFTS_PLUS).then_some(self.context_word)
    }

    /// The kind of core that was measured.
    pub fn core(&self) -> Core {
        let is_cube = match (self.header.function(), self.ffts_type()) {
            (Self::BLOCK, _) => return Core::of_bit(self.core_word),
            (_, Self::FFTS_PLUS) => matches!(self.context_type, 0 | 6),
            (_, ffts_type) => ffts_type == 0,
        };
        if is_cube { Core::Cube } else { Core::Vector }
    }
}

impl Record for StarsPmu {
    fn is_framed(&self) -> bool {
        self.header.magic == StarsHeader::MAGIC
    }
}

layout! {
    /// On the 950, the counters of a whole kernel on one kind of core, or of one block.
    pub struct StarsPmuV6: 128 {
        /// The header.
        0 => header: StarsHeader,
        /// The task.
        4 => task: u32,
        /// Cycles, summed over blocks.
        8 => cycles: u64,
        /// Bit 0 is set on a vector core.
        20 => core_byte: u8,
        /// For a block, its core.
        21 => core_id: u8,
        /// For a block, which part of it this core ran.
        24 => sub_block: u16,
        /// For a block, its number.
        26 => block: u16,
        /// The counters, in the order of the events in `sample.json`.
        32 => counters: [u64; 10],
        /// When counting began.
        112 => start_tick: u64,
        /// When counting ended.
        120 => end_tick: u64,
    }
}

impl StarsPmuV6 {
    /// The function of a whole kernel's record. A block's is [`StarsPmu::BLOCK`].
    pub const KERNEL: u8 = 42;

    /// The kind of core that was measured.
    pub fn core(&self) -> Core {
        Core::of_bit(self.core_byte.into())
    }
}

impl Record for StarsPmuV6 {
    fn is_framed(&self) -> bool {
        self.header.magic == StarsHeader::MAGIC
    }
}

layout! {
    /// In sample-based mode, what one core counted since its last sample.
    pub struct CoreSample: 96 {
        /// 0 in the padding that ends a slice.
        0 => mode: u8,
        /// The counters, in the order of the events in `sample.json`.
        8 => counters: [u64; 8],
        /// The cycles in which the core worked.
        72 => cycles: u64,
        /// The device's monotonic nanoseconds.
        80 => time: u64,
        /// The core.
        89 => core_id: u8,
    }
}

layout! {
    /// A [`CoreSample`] of the 950.
    pub struct CoreSampleV6: 112 {
        /// 0 in the padding that ends a slice.
        0 => mode: u8,
        /// The counters, in the order of the events in `sample.json`.
        8 => counters: [u64; 10],
        /// The cycles in which the core worked.
        88 => cycles: u64,
        /// When it was taken.
        96 => tick: u64,
        /// The core.
        105 => core_id: u8,
    }
}

impl Record for CoreSample {}

impl Record for CoreSampleV6 {}
