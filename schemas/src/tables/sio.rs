use crate::row::table;

table! {
    /// The traffic between the dies of a chip, by channel.
    pub struct SioSample in "sio" sorted by time_ns {
        /// The NPU.
        device_id: i32,
        /// The end of the sampled interval.
        time_ns: i64,
        /// The die.
        die_id: i32,
        /// Received on the request channel.
        rx_request_bytes_per_s: f64,
        /// Received on the response channel.
        rx_response_bytes_per_s: f64,
        /// Received on the snoop channel.
        rx_snoop_bytes_per_s: f64,
        /// Received on the data channel.
        rx_data_bytes_per_s: f64,
        /// Sent on the request channel.
        tx_request_bytes_per_s: f64,
        /// Sent on the response channel.
        tx_response_bytes_per_s: f64,
        /// Sent on the snoop channel.
        tx_snoop_bytes_per_s: f64,
        /// Sent on the data channel.
        tx_data_bytes_per_s: f64,
    }
}
