use crate::row::table;

table! {
    /// The device memory in use, as the driver sees it.
    pub struct NpuMemorySample in "npu_memory" sorted by time_ns {
        /// The NPU.
        device_id: i32,
        /// When it was sampled.
        time_ns: i64,
        /// `app` (the profiled process) or `device` (all processes).
        scope: &'static str,
        /// The HBM in use.
        hbm_bytes: i64,
        /// The DDR in use.
        ddr_bytes: i64,
    }
}
