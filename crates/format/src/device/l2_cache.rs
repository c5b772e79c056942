//! `l2_cache.data` and its successor `socpmu.data`.

use crate::Record;
use crate::layout::layout;

layout! {
    /// The L2 cache counters of one kernel run. It has no time.
    pub struct L2CacheRecord: 72 {
        /// The stream.
        2 => stream: u16,
        /// The task.
        4 => task: u16,
        /// The counters, in the order of `l2CacheTaskProfilingEvents`.
        8 => counters: [u64; 8],
    }
}

impl L2CacheRecord {
    /// The stream's stem.
    pub const STREAM: &str = "l2_cache.data";
}

impl Record for L2CacheRecord {}

layout! {
    /// The counters of one of the chip's units during one kernel run. It has no time.
    pub struct SocPmu: 80 {
        /// On the 950, the unit.
        6 => wide_kind: u16,
        /// Before the 950, the stream.
        10 => stream: u16,
        /// The task, or its lower half on the 950.
        12 => task: u16,
        /// The unit, or the task's upper half on the 950.
        14 => kind: u16,
        /// The counters. For the L2 cache, in the order of `l2CacheTaskProfilingEvents`.
        16 => counters: [u64; 8],
    }
}

impl SocPmu {
    /// The stream's stem.
    pub const STREAM: &str = "socpmu.data";
    /// The unit that is the L2 cache.
    pub const L2_CACHE: u16 = 1;
}

impl Record for SocPmu {}
