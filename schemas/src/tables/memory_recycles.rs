use crate::row::table;

table! {
    /// One row per block that PyTorch's caching allocator took back for reuse. That happens with its
    /// release in `memory_events`, or later if another stream used the block.
    pub struct MemoryRecycle in "memory_recycles" sorted by time_ns {
        /// The NPU.
        device_id: Option<i32>,
        /// When the block became reusable.
        time_ns: i64,
        /// The block's address.
        address: Option<i64>,
        /// The block's size.
        size_bytes: Option<i64>,
        /// The pool's live total afterwards.
        allocated_bytes: Option<i64>,
        /// What the pool holds from the driver afterwards.
        reserved_bytes: Option<i64>,
        /// The live total plus released blocks that another stream still uses.
        active_bytes: Option<i64>,
        /// The stream that the block belongs to.
        stream_id: Option<i64>,
        /// Its allocation in `memory_events`; null if that precedes the recording.
        alloc_event_id: Option<i64>,
    }
}
