use crate::Text;
use crate::row::table;

table! {
    /// PMU metrics other than pipe utilization, which is in `kernels`: one row per kernel run, kind
    /// of core and metric.
    pub struct KernelMetricRow in "kernel_metrics" {
        /// The NPU.
        device_id: i32,
        /// The kernel's row in `kernels`.
        task_uid: i64,
        /// The kind of core: `cube` or `vector`. Chips with one kind have `cube`.
        core: &'static str,
        /// The vendor's name for it, such as `main_mem_read_bw`, or `r49` for the custom event 0x49.
        metric: Text,
        /// Its value.
        value: f64,
        /// `ratio`, `count`, `bytes`, or `bytes_per_s` on one core at its rated frequency.
        unit: &'static str,
    }
}
