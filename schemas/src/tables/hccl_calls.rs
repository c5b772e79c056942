use crate::Text;
use crate::row::table;

table! {
    /// One row per HCCL call that MSPTI timed with two markers on the device. `comm_ops` describes
    /// the same operators in another way: never add the two.
    pub struct HcclCall in "hccl_calls" sorted by start_ns {
        /// The NPU.
        device_id: i32,
        /// When the stream reached it.
        start_ns: i64,
        /// When the stream had passed it.
        end_ns: i64,
        /// How long it took.
        duration_ns: i64,
        /// Its stream.
        stream_id: Option<i32>,
        /// The operator.
        name: Option<Text>,
        /// HCCL's name for its communicator.
        group_name: Option<Text>,
        /// Its data over its duration, as MSPTI computes it.
        bandwidth_bytes_per_s: Option<f64>,
    }
}
