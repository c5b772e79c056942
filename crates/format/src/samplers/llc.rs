//! `llc.data` on every chip but the 310: eight event counts per cache and sample.

use crate::Record;
use crate::layout::layout;

layout! {
    /// One event's count.
    pub struct LlcRecord: 24 {
        /// Microseconds since the device started.
        0 => time: u64,
        /// The events since the previous sample.
        8 => count: u64,
        /// One of [`LlcEvents`].
        16 => event: u32,
        /// The cache.
        20 => cache: u32,
    }
}

impl LlcRecord {
    /// The stream's stem, also where it is text.
    pub const STREAM: &str = "llc.data";
    /// The size of a cache line.
    pub const LINE_BYTES: i64 = 64;
}

layout! {
    /// Version 2.0 of [`LlcRecord`].
    pub struct LlcRecordV2: 24 {
        /// The events since the previous sample.
        4 => count: u32,
        /// One of [`LlcEvents`].
        8 => event: u32,
        /// The cache.
        12 => cache: u32,
        /// Unix nanoseconds.
        16 => time: u64,
    }
}

impl Record for LlcRecord {}
impl Record for LlcRecordV2 {}

/// The events that are counted in one mode, by the sum that each belongs to.
#[derive(Debug, Clone, Copy)]
pub struct LlcEvents {
    /// `read` or `write`.
    pub mode: &'static str,
    /// All traffic.
    pub traffic: [u32; 2],
    /// Accesses that hit.
    pub hits: [u32; 4],
    /// All accesses.
    pub accesses: [u32; 2],
}

impl LlcEvents {
    const ALL: [Self; 2] = [
        Self { mode: "read", traffic: [0x00, 0x01], hits: [0x02, 0x13, 0x22, 0x36], accesses: [0x20, 0x34] },
        Self { mode: "write", traffic: [0x00, 0x01], hits: [0x03, 0x14, 0x23, 0x37], accesses: [0x21, 0x35] },
    ];

    /// The events of the `llc_profiling` in `sample.json`.
    pub fn of_mode(mode: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|events| events.mode == mode)
    }
}
