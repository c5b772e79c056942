use crate::Text;
use crate::row::table;

table! {
    /// How a device came to each of its communication operators: what the analyses across ranks need,
    /// in one narrow table.
    pub struct CommArrival in "comm_arrivals" sorted by start_ns {
        /// The NPU.
        device_id: i32,
        /// The operator, in `comm_ops`.
        comm_op_id: i64,
        /// When it began.
        start_ns: i64,
        /// How long it ran.
        duration_ns: i64,
        /// Its step, in `step_times`.
        step_id: Option<i64>,
        /// Its type.
        op_type: Option<Text>,
        /// Its elements' size.
        size_bytes: Option<i64>,
        /// Its communicator, in `comm_groups`.
        group_id: Text,
        /// The ranks that run the same operators in the same order: the group or, for sends and receives
        /// in a larger one, a pair of its members.
        channel: Text,
        /// Its position on its channel, from 0 at the start of the capture.
        position: i64,
        /// Whether it is a send or a receive.
        is_point_to_point: bool,
        /// Time with a kernel running since the device began its previous operator.
        computing_before_ns: i64,
        /// Time with nothing running since then.
        free_before_ns: i64,
    }
}
