use crate::row::table;

table! {
    /// One row per sample of the profiled process's memory on the host. Pages are taken to be 4 KiB.
    pub struct HostMemory in "host_memory" sorted by time_ns {
        /// When it was taken.
        time_ns: i64,
        /// The memory that is in RAM.
        resident_bytes: i64,
        /// The host's RAM.
        total_bytes: Option<i64>,
    }
}
