use crate::Text;
use crate::row::table;

table! {
    /// One row per range of `markers` and device: the work that any thread asked for while the range
    /// was open, whenever the device ran it. Nested ranges each count it.
    pub struct MarkerWork in "marker_work" sorted by start_ns {
        /// The NPU; null if no work was asked for.
        device_id: Option<i32>,
        /// The range's id in `markers`.
        marker_id: Option<i64>,
        /// Its message.
        name: Text,
        /// Its mstx domain.
        domain: Option<Text>,
        /// When it began on the host.
        start_ns: i64,
        /// Its length on the host.
        duration_ns: i64,
        /// Its length on the device, if it was given a stream.
        stream_ns: Option<i64>,
        /// The number of kernels.
        kernel_count: i64,
        /// Their summed duration.
        kernel_ns: i64,
        /// The summed duration of the communication operators.
        comm_op_ns: i64,
    }
}
