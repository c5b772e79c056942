use crate::Text;
use crate::row::table;

table! {
    /// One row per stretch of 50 µs or more in which a device ran no kernel and no communication,
    /// with what held up the work that ended it.
    pub struct IdleGap in "idle_gaps" sorted by start_ns {
        /// The NPU.
        device_id: i32,
        /// The step that it delays.
        step_id: Option<i64>,
        /// When it began.
        start_ns: i64,
        /// When it ended.
        end_ns: i64,
        /// Its length.
        duration_ns: i64,
        /// What took most of it. Before the work was queued: `data_loading`, `garbage_collection`,
        /// `synchronization`, `python`, `framework`, `cann`, or `host` if the capture cannot tell which.
        /// In torch_npu's task queue: `queue` or `cann`. Once submitted: `copy` or `device`.
        /// Without a record of the launch: `unknown`.
        cause: &'static str,
        /// The call, or device task, in which that time went.
        call: Option<Text>,
        /// The innermost Python function around that time. Needs `with_stack`.
        python_frame: Option<Text>,
        /// That function's call, in `python_calls`.
        python_call_id: Option<i64>,
        /// The kernel or communication operator that ended the gap.
        next_name: Option<Text>,
        /// The part of the gap before that work was queued or, without a queue, submitted.
        host_ns: Option<i64>,
        /// The part from then until it was submitted.
        queue_ns: Option<i64>,
        /// The part after that.
        device_ns: Option<i64>,
    }
}
