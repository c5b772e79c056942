use crate::row::table;

table! {
    /// The traffic of the DDR memory, by direction, over all controllers.
    pub struct DdrSample in "ddr" sorted by time_ns {
        /// The NPU.
        device_id: i32,
        /// The end of the sampled interval.
        time_ns: i64,
        /// `read` or `write`.
        direction: &'static str,
        /// What was moved in the interval.
        transferred_bytes: Option<i64>,
        /// Its rate.
        bandwidth_bytes_per_s: Option<f64>,
    }
}
