use crate::Text;
use crate::row::table;

table! {
    /// What each device did, as merged intervals. Between a device's first and last work,
    /// `computing`, `exposed_communication` and `free` cover every instant once.
    pub struct OverlapRow in "overlap" sorted by start_ns {
        /// The NPU.
        device_id: i32,
        /// `computing`, `communication`, `exposed_communication` (its part outside computing) or `free`.
        category: Text,
        /// When the interval began.
        start_ns: i64,
        /// When it ended.
        end_ns: i64,
        /// Its length.
        duration_ns: i64,
    }
}
