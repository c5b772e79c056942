use crate::row::table;

table! {
    /// One row per sample of a CCU channel in use: how long it took for packets of 4096 bytes.
    pub struct CcuChannel in "ccu_channels" sorted by time_ns {
        /// The NPU.
        device_id: i32,
        /// The die whose CCU has the channel.
        die_id: i32,
        /// The channel.
        channel_id: i32,
        /// When it was sampled.
        time_ns: i64,
        /// The average delay.
        avg_delay_ns: i64,
        /// The shortest delay.
        min_delay_ns: i64,
        /// The longest delay.
        max_delay_ns: i64,
    }
}
