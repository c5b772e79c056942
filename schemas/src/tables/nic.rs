/// Defines a table of network ports. `nic` and `roce` have the same columns.
macro_rules! port_table {
    (#[doc = $doc:literal] pub struct $row:ident in $name:literal) => {
        $crate::row::table! {
            #[doc = $doc]
            pub struct $row in $name sorted by time_ns {
                /// The NPU.
                device_id: i32,
                /// When it was sampled.
                time_ns: i64,
                /// The port.
                port_id: i32,
                /// The link's speed; 0 while it is down.
                link_mbit_per_s: i64,
                /// The rate of received packets.
                rx_packets_per_s: f64,
                /// The rate of received bytes.
                rx_bytes_per_s: f64,
                /// The packets received so far.
                rx_packets: i64,
                /// The bytes received so far.
                rx_bytes: i64,
                /// The receive errors so far.
                rx_errors: i64,
                /// The incoming packets dropped so far.
                rx_drops: i64,
                /// The rate of sent packets.
                tx_packets_per_s: f64,
                /// The rate of sent bytes.
                tx_bytes_per_s: f64,
                /// The packets sent so far.
                tx_packets: i64,
                /// The bytes sent so far.
                tx_bytes: i64,
                /// The send errors so far.
                tx_errors: i64,
                /// The outgoing packets dropped so far.
                tx_drops: i64,
            }
        }
    };
}

pub(crate) use port_table;

port_table! {
    /// The traffic of each port of the NPU's network interface.
    pub struct NicSample in "nic"
}
