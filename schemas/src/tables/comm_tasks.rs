use crate::Text;
use crate::row::table;

table! {
    /// One row per step of a communication operator: a copy, a reduction, a send or a wait.
    pub struct CommTask in "comm_tasks" sorted by start_ns {
        /// The NPU.
        device_id: i32,
        /// Its operator, in `comm_ops`.
        comm_op_id: Option<i64>,
        /// Its row in `tasks`.
        task_uid: Option<i64>,
        /// When it began.
        start_ns: i64,
        /// When it ended.
        end_ns: i64,
        /// How long it ran.
        duration_ns: i64,
        /// What it does, such as `Memcpy`, `Reduce_Inline`, `RDMASend` or `Notify_Wait`.
        name: Option<Text>,
        /// Its communicator, in `comm_groups`.
        group_id: Option<Text>,
        /// Its lane within the operator.
        plane_id: Option<i32>,
        /// Whether it runs on the operator's main stream.
        is_master: Option<bool>,
        /// This rank's number within the group.
        local_rank: Option<i32>,
        /// The peer's number within the group.
        remote_rank: Option<i32>,
        /// The peer's rank in the job, if the group's members are known.
        remote_rank_id: Option<i32>,
        /// The link, such as `HCCS`, `ROCE` or `ON_CHIP`.
        link_type: Option<Text>,
        /// The transport: `SDMA`, `RDMA`, `LOCAL` and so on.
        transport_type: Option<Text>,
        /// For RDMA: `RDMA_SEND_PAYLOAD` or `RDMA_SEND_NOTIFY`.
        rdma_type: Option<Text>,
        /// The elements' data type.
        dtype: Option<Text>,
        /// The notification that it sets or waits for, in decimal.
        notify_id: Option<Text>,
        /// What it moves.
        size_bytes: Option<i64>,
        /// How long its data was under way; null unless it moves data. An RDMA send only posts the
        /// data, so this runs to the task that confirms it, and sends posted together share it by size.
        transfer_ns: Option<i64>,
        /// HCCL's own estimate of its duration.
        estimate_ns: Option<f64>,
    }
}
