use crate::Text;
use crate::row::table;

table! {
    /// One row per mark or range that the program set on the host, with mstx or msproftx.
    pub struct Marker in "markers" sorted by start_ns {
        /// Its id, which `device_markers` shares. Only mstx gives one.
        marker_id: Option<i64>,
        /// When it was set, or began.
        start_ns: i64,
        /// When it ended; for a mark, its start.
        end_ns: i64,
        /// Its length.
        duration_ns: i64,
        /// The process that set it.
        process_id: Option<i64>,
        /// The thread that set it.
        thread_id: Option<i64>,
        /// Its message.
        name: Text,
        /// Its mstx domain.
        domain: Option<Text>,
        /// `marker`, `push/pop`, `start/end` or `marker_ex`.
        kind: Option<Text>,
        /// msproftx's category.
        category: Option<i64>,
        /// msproftx's payload type.
        payload_type: Option<i32>,
        /// msproftx's payload.
        payload_value: Option<i64>,
        /// msproftx's message type.
        message_type: Option<i32>,
    }
}
