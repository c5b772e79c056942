use crate::Text;
use crate::row::table;

table! {
    /// One row per network interface of the host and sampling interval. It counts every process's traffic.
    pub struct HostNetwork in "host_network" sorted by time_ns {
        /// When the interval began.
        time_ns: i64,
        /// Its length.
        duration_ns: i64,
        /// The interface, such as `eth0`.
        interface_name: Text,
        /// Its place in the kernel's list, from 0.
        interface_index: i32,
        /// How fast it received.
        received_bytes_per_s: f64,
        /// How fast it sent.
        sent_bytes_per_s: f64,
        /// The speed of its link. Virtual interfaces have none.
        link_bytes_per_s: Option<f64>,
    }
}
