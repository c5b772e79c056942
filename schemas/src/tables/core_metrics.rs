use crate::Text;
use crate::row::table;

table! {
    /// In sample-based mode, the PMU metrics of the whole recording: one row per AI Core and metric.
    pub struct CoreMetric in "core_metrics" {
        /// The NPU.
        device_id: i32,
        /// The kind of core: `cube` or `vector`. Chips with one kind have `cube`.
        core: &'static str,
        /// The core.
        core_id: i32,
        /// The vendor's name for it, such as `main_mem_read_bw`, or `r49` for the custom event 0x49.
        metric: Text,
        /// Its value.
        value: f64,
        /// `ratio`, `count`, `bytes`, or `bytes_per_s` on one core at its rated frequency.
        unit: &'static str,
    }
}
