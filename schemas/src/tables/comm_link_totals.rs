use crate::Text;
use crate::row::table;

table! {
    /// What a rank moved over each link, as the vendor's communication matrix sums it up.
    /// Only an export without `comm_tasks` has rows here, so the two never count a byte twice.
    pub struct CommLinkTotal in "comm_link_totals" {
        /// The NPU.
        device_id: i32,
        /// The step, in `steps`.
        step_id: Option<i64>,
        /// The communicator, in `comm_groups`.
        group_id: Text,
        /// The kind of operator, such as `allreduce`.
        op_type: Text,
        /// This rank's number within the group.
        local_rank: Option<i32>,
        /// The peer's number within the group.
        remote_rank: Option<i32>,
        /// The link, such as `HCCS`, `RDMA` or `LOCAL`.
        link_type: Option<Text>,
        /// What was moved.
        size_bytes: Option<i64>,
        /// How long it was under way.
        transfer_ns: Option<i64>,
    }
}
