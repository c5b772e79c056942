use crate::Text;
use crate::row::table;

table! {
    /// `kernels` summed up by operator, so that statistics over many ranks need not read every run.
    pub struct KernelTotal in "kernel_totals" {
        /// The NPU.
        device_id: i32,
        /// The operator's name.
        name: Option<Text>,
        /// Its type.
        op_type: Option<Text>,
        /// The kind of core.
        core_type: Option<Text>,
        /// How many there were.
        count: i64,
        /// Their summed duration.
        total_ns: i64,
        /// The shortest.
        min_ns: i64,
        /// The longest.
        max_ns: i64,
    }
}
