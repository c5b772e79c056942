use crate::Text;
use crate::row::table;

table! {
    /// One row per memory line of GE's dynamic-shape executor. A line tells when the host issued an
    /// action, not when the device did it, and names no device.
    pub struct GeMemoryLine in "ge_memory_log" sorted by time_ns {
        /// Its position among the process's memory lines. Stamps tie and step back: order by this.
        line_id: i64,
        /// Its stamp. The log has local time and no zone, so this reads it as UTC.
        time_ns: i64,
        /// `alloc`, `free` (which releases nothing), `stream_map`, `local_recycle`, `borrow_recycle`,
        /// `birth_recycle`, `wander`, `recycling_sent`, `recycling_received`, `migration_sent`,
        /// `migration_received`, `pool_expand`, `pool_shrink`, `event_sent` or `event_waited`;
        /// `other_sent` or `other_received` for a memory notice of a newer kind.
        event: &'static str,
        /// The process.
        process_id: i64,
        /// The OS thread.
        thread_id: Option<i64>,
        /// The executor's kernel, as `<type>_<node>_<number>`.
        kernel: Option<Text>,
        /// The logical stream that acts, or whose pool changes.
        stream_id: Option<i32>,
        /// The stream that a block wanders to.
        target_stream_id: Option<i32>,
        /// The runtime's pointer to the stream.
        runtime_stream: Option<i64>,
        /// The logical event that is sent or awaited.
        sync_event_id: Option<i64>,
        /// The block's or chunk's address.
        address: Option<i64>,
        /// Its size, also on lines that do not print it.
        size_bytes: Option<i64>,
        /// The bytes that an allocation asked for, where its size is rounded up.
        tensor_bytes: Option<i64>,
        /// The `line_id` of the block's allocation; null if the log does not have it.
        block_id: Option<i64>,
        /// The stream that allocated the block, to which it is charged.
        block_stream_id: Option<i32>,
        /// Whether the block is host memory, which no total counts.
        is_host: bool,
        /// Whether the block is an output of the model, which lies in no stream's pool.
        is_model_output: bool,
        /// Whether this line ends the block's life.
        is_release: bool,
        /// The live bytes of all streams afterwards.
        live_bytes: i64,
        /// The bytes of all pools afterwards; null until a pool has expanded.
        pool_bytes: Option<i64>,
        /// The live bytes afterwards of the block's stream, or else of the line's own.
        stream_live_bytes: Option<i64>,
        /// The bytes of that stream's pool afterwards.
        stream_pool_bytes: Option<i64>,
        /// The bytes that are parked on the line's own stream afterwards.
        stream_parked_bytes: Option<i64>,
    }
}
