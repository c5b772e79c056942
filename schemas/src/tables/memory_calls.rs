use crate::Text;
use crate::row::table;

table! {
    /// One row per host call that allocates, releases, fills or copies memory, as MSPTI reports it.
    pub struct MemoryCall in "memory_calls" sorted by start_ns {
        /// The NPU.
        device_id: Option<i32>,
        /// When the call began.
        start_ns: i64,
        /// When it returned.
        end_ns: i64,
        /// How long it took on the host.
        duration_ns: i64,
        /// `Memory`, `MemSet` or `MemCpy`.
        kind: &'static str,
        /// `alloc` or `free`, or a copy's direction, such as `host to device`.
        operation: Option<Text>,
        /// Its stream.
        stream_id: Option<i32>,
        /// The block that it allocates or releases.
        address: Option<i64>,
        /// The bytes that it acts on.
        size_bytes: Option<i64>,
        /// Whether it only submits the work.
        is_async: Option<bool>,
    }
}
