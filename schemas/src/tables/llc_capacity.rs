use crate::row::table;

table! {
    /// How much of the 310's last-level cache each CPU core holds.
    pub struct LlcCapacitySample in "llc_capacity" sorted by time_ns {
        /// The NPU.
        device_id: i32,
        /// When it was sampled.
        time_ns: i64,
        /// The core.
        core_id: i32,
        /// `control` or `ai`.
        core_type: Option<&'static str>,
        /// What it holds.
        used_bytes: i64,
    }
}
