use crate::Text;
use crate::row::table;

table! {
    /// The memory bandwidth of each class of traffic that the profiler was told to watch.
    pub struct QosSample in "qos" sorted by time_ns {
        /// The NPU.
        device_id: i32,
        /// When it was sampled.
        time_ns: i64,
        /// The die, on chips that report by die.
        die_id: Option<i32>,
        /// The class, as the profiler's `qosEvents` setting labels it.
        name: Text,
        /// Its bandwidth.
        bandwidth_bytes_per_s: f64,
    }
}
