use crate::Text;
use crate::row::table;

table! {
    /// One row per tensor that an operator read or wrote, as msMemScope saw it.
    pub struct MemoryAccess in "memory_accesses" sorted by time_ns {
        /// The NPU.
        device_id: Option<i32>,
        /// When the host launched the operator.
        time_ns: i64,
        /// `READ`, `WRITE` or `UNKNOWN`.
        access: Text,
        /// The allocator.
        pool: Text,
        /// The tensor's address, which may lie inside its block.
        address: Option<i64>,
        /// The tensor's size.
        size_bytes: Option<i64>,
        /// Its data type.
        dtype: Option<Text>,
        /// Its shape.
        shape: Option<Text>,
        /// The operator.
        name: Option<Text>,
        /// The process.
        process_id: Option<i64>,
        /// The OS thread.
        thread_id: Option<i64>,
        /// Its block, in `memory_block_uses`; null if that is older than the recording.
        block_id: Option<i64>,
    }
}
