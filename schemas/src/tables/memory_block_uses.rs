use crate::Text;
use crate::row::table;

table! {
    /// One row per block of an msMemScope dump that was accessed, or that the dump calls inefficient.
    /// Besides nanoseconds, time is counted in turns: an operator, or a memory event outside any.
    pub struct MemoryBlockUse in "memory_block_uses" sorted by time_ns {
        /// The NPU.
        device_id: Option<i32>,
        /// The block's number within its capture.
        block_id: i64,
        /// When it was allocated.
        time_ns: i64,
        /// When it was released; null if it never was.
        freed_ns: Option<i64>,
        /// The allocator.
        pool: Text,
        /// Its address.
        address: i64,
        /// Its size.
        size_bytes: i64,
        /// The process.
        process_id: Option<i64>,
        /// The operator that allocated it.
        name: Option<Text>,
        /// The innermost Python frame when it was allocated.
        python_frame: Option<Text>,
        /// How often it was accessed.
        access_count: i64,
        /// Its first access after the turn that allocated it.
        first_access_ns: Option<i64>,
        /// Its last access.
        last_access_ns: Option<i64>,
        /// The most turns between two consecutive accesses.
        longest_idle_turns: Option<i64>,
        /// The time between those two.
        longest_idle_ns: Option<i64>,
        /// Whether some turn released memory between its allocation and its first access.
        is_early: bool,
        /// Whether some turn allocated memory between its last access and its release.
        is_late: bool,
        /// Whether the dump itself calls it idle.
        is_labelled_idle: bool,
    }
}
