use crate::row::table;

table! {
    /// The load on the media and DSA accelerators, as levels without a unit.
    pub struct AccPmuSample in "acc_pmu" sorted by time_ns {
        /// The NPU.
        device_id: i32,
        /// When it was sampled.
        time_ns: i64,
        /// The accelerator.
        accelerator_id: i32,
        /// How much it read.
        read_bandwidth_level: i64,
        /// How much it wrote.
        write_bandwidth_level: i64,
        /// How many of its reads were waiting.
        read_outstanding_level: i64,
        /// How many of its writes were waiting.
        write_outstanding_level: i64,
    }
}
