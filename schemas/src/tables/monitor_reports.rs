use crate::Text;
use crate::row::table;

table! {
    /// One row per metric that msMonitor sent to dynolog: the summed duration of one kind of
    /// activity over a report interval, or one side of a marker's range.
    pub struct MonitorReport in "monitor_reports" sorted by time_ns {
        /// The NPU; null for host time.
        device_id: Option<i32>,
        /// When it was reported; for a marker, when the range began.
        time_ns: i64,
        /// The kind of activity, such as `Kernel` or `API`.
        kind: Text,
        /// The sum.
        duration_ns: i64,
        /// A marker's message.
        name: Option<Text>,
        /// A marker's domain.
        domain: Option<Text>,
    }
}
