use crate::Text;
use crate::row::table;

table! {
    /// One row per mark or range that was given a stream, at the time when the device reached it.
    pub struct DeviceMarker in "device_markers" sorted by start_ns {
        /// The NPU.
        device_id: i32,
        /// Its id, which `markers` shares.
        marker_id: Option<i64>,
        /// When the stream reached it.
        start_ns: i64,
        /// When the stream reached its end; for a mark, its start.
        end_ns: i64,
        /// Its length.
        duration_ns: i64,
        /// Its stream.
        stream_id: Option<i32>,
        /// Its id on the stream.
        task_id: Option<i64>,
        /// Its message.
        name: Option<Text>,
        /// Its mstx domain.
        domain: Option<Text>,
    }
}
