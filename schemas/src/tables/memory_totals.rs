use crate::Text;
use crate::row::table;

table! {
    /// `memory_events` summed up by pool, so that peaks over many ranks need not read every event.
    pub struct MemoryTotal in "memory_totals" {
        /// The NPU; null for host memory, or if the input does not say.
        device_id: Option<i32>,
        /// What recorded it.
        source: &'static str,
        /// The allocator.
        pool: Text,
        /// The most that was allocated at once.
        peak_live_bytes: Option<i64>,
        /// When that was first reached.
        peak_ns: Option<i64>,
        /// What was allocated after the last event.
        final_live_bytes: Option<i64>,
        /// The most that the pool held from the driver.
        peak_reserved_bytes: Option<i64>,
        /// The number of allocations.
        allocation_count: i64,
    }
}
