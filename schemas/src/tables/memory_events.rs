use crate::Text;
use crate::row::table;

table! {
    /// One row per allocation or release. Each `source` and `pool` keeps its own totals, and pools
    /// can lie inside each other: never add them.
    pub struct MemoryEvent in "memory_events" sorted by time_ns {
        /// The NPU; null for host memory, or if the input does not say.
        device_id: Option<i32>,
        /// The event's number within its capture, which orders events of one instant.
        event_id: i64,
        /// When the host did it.
        time_ns: i64,
        /// What recorded it: `torch`, `cann`, `memscope` or `ge_log`.
        source: &'static str,
        /// The allocator, such as `PTA`, `WORKSPACE`, `GE`, `HAL` or `HOST`.
        pool: Text,
        /// `alloc` or `free`.
        event: &'static str,
        /// The block's address.
        address: Option<i64>,
        /// The block's size, always positive.
        size_bytes: Option<i64>,
        /// The pool's live total afterwards, with blocks older than the recording.
        allocated_bytes: Option<i64>,
        /// What the pool holds from the driver afterwards.
        reserved_bytes: Option<i64>,
        /// The live total plus released blocks that another stream still uses.
        active_bytes: Option<i64>,
        /// The stream: an id, or a pointer in older recordings.
        stream_id: Option<i64>,
        /// The process.
        process_id: Option<i64>,
        /// The OS thread.
        thread_id: Option<i64>,
        /// The operator that allocated the block.
        name: Option<Text>,
        /// That operator's row in `torch_ops`.
        torch_op_id: Option<i64>,
        /// The innermost Python frame when the block was allocated.
        python_frame: Option<Text>,
        /// Who owns the block, as a path joined by `@`.
        owner: Option<Text>,
        /// The step in which it happened, in `steps`.
        step_id: Option<i64>,
        /// For an allocation: when the block was released; null if it never was.
        freed_ns: Option<i64>,
        /// For an allocation: the `event_id` of that release.
        free_event_id: Option<i64>,
    }
}

impl MemoryEvent {
    /// Whether it allocates, and does not release.
    pub fn is_allocation(&self) -> bool {
        self.event == "alloc"
    }
}
