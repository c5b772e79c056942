use crate::Text;
use crate::row::table;

table! {
    /// The device memory that each component of CANN has reserved.
    pub struct NpuModuleMemorySample in "npu_module_memory" sorted by time_ns {
        /// The NPU.
        device_id: i32,
        /// When it was sampled.
        time_ns: i64,
        /// The component's number.
        module_id: Option<i32>,
        /// Its name, such as `HCCL`, `RUNTIME` or `APP`; null for a number without a known name.
        module: Option<Text>,
        /// What it has reserved.
        reserved_bytes: Option<i64>,
    }
}
