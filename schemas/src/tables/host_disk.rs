use crate::row::table;

table! {
    /// One row per sample of the profiled process's disk traffic.
    pub struct HostDisk in "host_disk" sorted by time_ns {
        /// When it was due, by the configured sampling rate.
        time_ns: i64,
        /// How fast it read.
        read_bytes_per_s: f64,
        /// How fast it wrote.
        write_bytes_per_s: f64,
        /// The share of time in which it waited for swapped pages, from 0 to 1.
        swap_in_ratio: Option<f64>,
        /// The share of time in which it waited for the disk, from 0 to 1.
        io_wait_ratio: Option<f64>,
    }
}
