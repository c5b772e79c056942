use crate::Text;
use crate::row::table;

table! {
    /// The rows of an msMemScope dump that no other table holds: operators, kernels, snapshots,
    /// out-of-memory reports and the tracer's own events.
    pub struct MemscopeEvent in "memscope_events" sorted by time_ns {
        /// The NPU; null if the row names none.
        device_id: Option<i32>,
        /// When it happened on the host.
        time_ns: i64,
        /// The dump's `Event`, such as `OP_LAUNCH`, `KERNEL_LAUNCH`, `SNAPSHOT` or `OOM_DETAIL`.
        event: Text,
        /// The dump's `Event Type`, such as `ATEN_START`.
        event_type: Text,
        /// The operator, kernel or label.
        name: Option<Text>,
        /// The process.
        process_id: Option<i64>,
        /// The OS thread.
        thread_id: Option<i64>,
        /// The dump's `Attr`, as it is written there.
        attributes: Option<Text>,
    }
}
