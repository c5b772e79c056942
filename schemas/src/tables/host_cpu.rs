use crate::Text;
use crate::row::table;

table! {
    /// One row per thread of the profiled process and sampling interval.
    pub struct HostCpu in "host_cpu" sorted by time_ns {
        /// When the interval began.
        time_ns: i64,
        /// Its length.
        duration_ns: i64,
        /// The thread.
        thread_id: i64,
        /// Its name.
        thread_name: Text,
        /// The CPU that it last ran on.
        cpu_id: i32,
        /// The share of the interval in which it ran, from 0 to 1. The kernel counts in steps of about 10 ms.
        busy_ratio: f64,
        /// How many CPUs the host has.
        cpu_count: Option<i32>,
    }
}
