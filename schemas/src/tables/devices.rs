use crate::row::table;

table! {
    /// One row per NPU of a capture.
    pub struct DeviceRow in "devices" {
        /// The NPU's number on its host.
        device_id: i32,
        /// When this device's recording began.
        start_ns: Option<i64>,
        /// When this device's recording ended.
        end_ns: Option<i64>,
        /// The number of cube cores.
        cube_cores: Option<i32>,
        /// The number of vector cores.
        vector_cores: Option<i32>,
        /// The rated frequency of the AI Cores.
        rated_frequency_mhz: Option<f64>,
        /// The rate of its system counter, in whose ticks it reports times.
        counter_mhz: Option<f64>,
        /// When that counter read 0.
        counter_zero_ns: Option<i64>,
        /// The PMU metric group that was recorded, such as `PipeUtilization`.
        metric_group: Option<String>,
    }
}
