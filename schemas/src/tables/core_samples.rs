use crate::row::table;

table! {
    /// In sample-based mode, how busy each AI Core was: one row per core and sample.
    pub struct CoreSampleRow in "core_samples" sorted by time_ns {
        /// The NPU.
        device_id: i32,
        /// When the sample was taken.
        time_ns: i64,
        /// The kind of core: `cube` or `vector`. Chips with one kind have `cube`.
        core: &'static str,
        /// The core.
        core_id: i32,
        /// The time since the core's last sample; for its first, the configured interval.
        interval_ns: Option<i64>,
        /// The cycles in which the core worked during that time.
        cycles: Option<i64>,
        /// Those cycles, as a share of what the core offers at its rated frequency.
        utilization: Option<f64>,
    }
}
