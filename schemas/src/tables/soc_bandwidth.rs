use crate::row::table;

table! {
    /// The load on the chip's memory paths, as levels without a unit.
    pub struct SocBandwidthSample in "soc_bandwidth" sorted by time_ns {
        /// The NPU.
        device_id: i32,
        /// When it was sampled.
        time_ns: i64,
        /// The bandwidth of the L2 buffer.
        l2_buffer_level: i32,
        /// The bandwidth of the MATA, which stands before the memory.
        mata_level: i32,
    }
}
