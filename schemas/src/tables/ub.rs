use crate::row::table;

table! {
    /// The traffic of the 950's Unified Bus ports.
    pub struct UbSample in "ub" sorted by time_ns {
        /// The NPU.
        device_id: i32,
        /// When it was sampled.
        time_ns: i64,
        /// The port.
        port_id: i32,
        /// The bandwidth that UDMA received.
        rx_bytes_per_s: f64,
        /// The bandwidth that the whole port received, in an unpublished unit.
        rx_port_bandwidth: Option<i64>,
        /// The rate of received packets.
        rx_packets_per_s: Option<i64>,
        /// The port's count of received bytes.
        rx_bytes: Option<i64>,
        /// Its count of received packets.
        rx_packets: Option<i64>,
        /// Its count of errors in received packets.
        rx_errors: Option<i64>,
        /// Its count of incoming packets that were dropped.
        rx_drops: Option<i64>,
        /// The bandwidth that UDMA sent.
        tx_bytes_per_s: f64,
        /// The bandwidth that the whole port sent, in an unpublished unit.
        tx_port_bandwidth: Option<i64>,
        /// The rate of sent packets.
        tx_packets_per_s: Option<i64>,
        /// The port's count of sent bytes.
        tx_bytes: Option<i64>,
        /// Its count of sent packets.
        tx_packets: Option<i64>,
        /// Its count of errors in sent packets.
        tx_errors: Option<i64>,
        /// Its count of outgoing packets that were dropped.
        tx_drops: Option<i64>,
    }
}
