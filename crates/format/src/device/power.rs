//! `lpmFreqConv.data` and its successor `lpmInfoConv.data`: changes of frequency and voltage.

use crate::Record;
use crate::layout::layout;

layout! {
    /// Changes of one quantity. Most are history, from up to days before the recording.
    pub struct PowerRecord: 888 {
        /// The slots in use.
        0 => count: u32,
        /// The quantity.
        4 => kind: u32,
        /// The changes.
        8 => slots: [PowerChange; 55],
    }
}

layout! {
    /// One change.
    pub struct PowerChange: 16 {
        /// When it happened.
        0 => tick: u64,
        /// The new value, in MHz or mV.
        8 => value: u32,
    }
}

impl PowerRecord {
    /// The stem of the stream that CANN 8 writes, with frequencies only.
    pub const FREQUENCY_STREAM: &str = "lpmFreqConv.data";
    /// The stem of the stream that CANN 9 writes.
    pub const INFO_STREAM: &str = "lpmInfoConv.data";
    /// The kind of the AI Core frequency.
    pub const FREQUENCY: u32 = 0;

    /// The changes of this record.
    pub fn changes(&self) -> &[PowerChange] {
        &self.slots[..self.slots.len().min(self.count as usize)]
    }
}

impl Record for PowerRecord {}
