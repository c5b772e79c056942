use crate::row::table;

table! {
    /// The traffic over HCCS, which links the NPUs of one host.
    pub struct HccsSample in "hccs" sorted by time_ns {
        /// The NPU.
        device_id: i32,
        /// The end of the sampled interval.
        time_ns: i64,
        /// Sent.
        tx_bytes_per_s: f64,
        /// Received.
        rx_bytes_per_s: f64,
    }
}
