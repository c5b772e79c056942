//! `stars_soc.data`: the task log of the 910B, the 310B and the 950.

use super::{IdMode, IdWords};
use crate::layout::layout;
use crate::{Names, Record};

/// The kinds of queue entry. `AI_CORE` also covers vector kernels and FFTS+ parents.
pub const SQE_TYPES: Names = Names(&[
    (0, "AI_CORE AI_CPU AIV_SQE PLACE_HOLDER_SQE EVENT_RECORD_SQE EVENT_WAIT_SQE NOTIFY_RECORD_SQE NOTIFY_WAIT_SQE"),
    (8, "WRITE_VALUE_SQE VQ6_SQE TOF_SQE SDMA_SQE VPC_SQE JPEGE_SQE JPEGD_SQE DSA_SQE"),
    (16, "ROCCE_SQE PCIE_DMA_SQE HOST_CPU_SQE CDQM_SQE C_CORE_SQE"),
]);

/// The kinds of queue entry on the 950.
pub const SQE_TYPES_V6: Names = Names(&[
    (0, "AI_CORE AIV_SQE FUSION PLACE_HOLDER_SQE AICPU_H AICPU_D NOTIFY_RECORD_SQE NOTIFY_WAIT_SQE"),
    (8, "WRITE_VALUE_SQE UBDMA ASYNCDMA SDMA_SQE VPC_SQE JPEGE_SQE JPEGD_SQE CMO_SQE CCU_SQE"),
    (20, "CONDITION_SQE END_SQE"),
]);

/// The kinds of FFTS+ context.
pub const CONTEXT_TYPES: Names = Names(&[
    (0, "AIC AIV"),
    (3, "Notify Wait, Notify Record, Write Value, MIX_AIC, MIX_AIV, SDMA"),
    (9, "Data Context, Invalidate Data Context, Writeback Data Context, AI_CPU, Load Context"),
    (15, "DSA"),
]);

layout! {
    /// The head of everything that the STARS scheduler writes.
    pub struct StarsHeader: 4 {
        /// Bits 0-5 the function, 6-9 a rolling count, 10-15 the SQE type or a sampler's die.
        0 => word: u16,
        /// [`MAGIC`](Self::MAGIC).
        2 => magic: u16,
    }
}

impl StarsHeader {
    /// The second word of every record.
    pub const MAGIC: u16 = 0x6BD3;

    /// A header with these fields.
    pub fn new(function: u8, count: u8, high_field: u8) -> Self {
        let word = u16::from(function) | u16::from(count & 15) << 6 | u16::from(high_field) << 10;
        Self { word, magic: Self::MAGIC, ..Self::default() }
    }

    /// What kind of record follows.
    pub fn function(self) -> u8 {
        (self.word & 63) as u8
    }

    /// Goes up by one, modulo 16, with each record of a stream.
    pub fn count(self) -> u8 {
        (self.word >> 6 & 15) as u8
    }

    /// Whether a sampler wrote the record. Samplers may share the task log's stream.
    pub fn is_sample(self) -> bool {
        matches!(self.function(), 24..=31)
    }

    /// In a task log, one of [`SQE_TYPES`].
    pub fn high_field(self) -> u8 {
        (self.word >> 10) as u8
    }
}

layout! {
    /// The start or the end of a task, or of one context of an FFTS+ task.
    pub struct StarsLog: 64 {
        /// The header.
        0 => header: StarsHeader,
        /// The stream and the task.
        4 => ids: IdWords,
        /// When it happened.
        8 => tick: u64,
        /// For a context, one of [`CONTEXT_TYPES`].
        16 => context_type: u8,
        /// For a context, its id.
        18 => context: u16,
    }
}

impl StarsLog {
    /// The stream's stem.
    pub const STREAM: &str = "stars_soc.data";
    /// The function of a task's start.
    pub const TASK_START: u8 = 0;
    /// The function of a task's end.
    pub const TASK_END: u8 = 1;
    /// The function of a context's start.
    pub const CONTEXT_START: u8 = 34;
    /// The function of a context's end.
    pub const CONTEXT_END: u8 = 35;

    /// The stream id and the task id.
    pub fn stream_and_task(&self, mode: IdMode) -> (u16, u16) {
        // Placeholders and event records set the swap flag without swapping.
        if mode == IdMode::Expanded && matches!(self.header.high_field(), 3 | 4) {
            return (self.ids.first & mode.stream_bits(), self.ids.second);
        }
        self.ids.unpack(mode)
    }
}

impl Record for StarsLog {
    fn is_framed(&self) -> bool {
        self.header.magic == StarsHeader::MAGIC
    }
}

layout! {
    /// On the 950, the start or the end of a task, of one of its blocks, or of a part of a fusion task.
    pub struct StarsLogV6: 32 {
        /// The header.
        0 => header: StarsHeader,
        /// The task.
        4 => task: u32,
        /// When it happened.
        8 => tick: u64,
        /// For a part, bits 0-4 the unit that runs it and bits 5-8 its CCU mission.
        16 => part_word: u16,
        /// For a part, its accelerator.
        18 => accelerator: u16,
    }
}

impl StarsLogV6 {
    /// The function of a part's start.
    pub const PART_START: u8 = 22;
    /// The function of a part's end.
    pub const PART_END: u8 = 23;
    /// The function of a block's start.
    pub const BLOCK_START: u8 = 36;
    /// The function of a block's end.
    pub const BLOCK_END: u8 = 37;

    /// The kind of unit that runs a part, and for a CCU its die.
    pub fn unit(&self) -> Option<(&'static str, Option<u8>)> {
        let units = [("CPU", None), ("AICPU", None), ("AICORE", None), ("CCU", Some(0)), ("CCU", Some(1))];
        Some(units[(self.part_word & 31).checked_ilog2()? as usize])
    }

    /// The mission of a part that a CCU runs.
    pub fn mission(&self) -> Option<u16> {
        self.unit()?.1.map(|_| self.part_word >> 5 & 15)
    }
}

impl Record for StarsLogV6 {
    fn is_framed(&self) -> bool {
        self.header.magic == StarsHeader::MAGIC
    }
}
