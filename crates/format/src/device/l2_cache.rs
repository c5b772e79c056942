//! `l2_cache.data`.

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
