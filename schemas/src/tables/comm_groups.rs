use crate::Text;
use crate::row::table;

table! {
    /// One row per communicator that a capture's process belongs to.
    pub struct CommGroup in "comm_groups" {
        /// The hash of its name, in decimal. It is the same on all of its ranks.
        group_id: Text,
        /// HCCL's name for it.
        group_name: Option<Text>,
        /// What the framework uses it for, such as `tp`, `dp`, `pp`, `ep` or `default_group`.
        role: Option<Text>,
        /// This rank's number within it.
        local_rank: Option<i32>,
        /// The number of its ranks.
        group_size: Option<i32>,
        /// Its members' ranks in the job, in the group's order, joined by `,`.
        member_rank_ids: Option<Text>,
    }
}
