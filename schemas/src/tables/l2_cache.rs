use crate::Text;
use crate::row::table;

table! {
    /// L2 cache counters, one row per kernel run that reported them.
    pub struct L2Cache in "l2_cache" {
        /// The NPU.
        device_id: i32,
        /// The kernel's row in `kernels`.
        task_uid: Option<i64>,
        /// Its stream.
        stream_id: Option<i32>,
        /// Its id on the stream.
        task_id: i64,
        /// The operator's name.
        name: Option<Text>,
        /// Requests to the cache.
        requests: Option<i64>,
        /// Requests that hit.
        hits: Option<i64>,
        /// Requests that evicted a line.
        victims: Option<i64>,
    }
}
