use crate::row::table;

table! {
    /// The traffic of each HBM unit, by direction. Add the units for the whole device.
    pub struct HbmSample in "hbm" sorted by time_ns {
        /// The NPU.
        device_id: i32,
        /// The end of the sampled interval.
        time_ns: i64,
        /// The HBM unit.
        unit_id: i32,
        /// `read` or `write`.
        direction: &'static str,
        /// What was moved in the interval.
        transferred_bytes: Option<i64>,
        /// Its rate; null in the first sample, whose interval is unknown.
        bandwidth_bytes_per_s: Option<f64>,
    }
}
