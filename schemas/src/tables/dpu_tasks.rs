use crate::Text;
use crate::row::table;

table! {
    /// One row per task of a data processing unit (DPU) beside the 950: a kernel, or a step of a collective.
    pub struct DpuTask in "dpu_tasks" sorted by start_ns {
        /// The DPU.
        dpu_id: i32,
        /// When it began.
        start_ns: i64,
        /// When it ended.
        end_ns: i64,
        /// How long it ran.
        duration_ns: i64,
        /// The thread that reported it.
        thread_id: i64,
        /// Its stream.
        stream_id: i32,
        /// Its id on the stream.
        task_id: i64,
        /// Its name.
        name: Option<Text>,
        /// For a kernel: the kind of task that the host launched.
        runtime_type: Option<Text>,
        /// Whether it is a step of a collective. Only those fill the columns that follow.
        is_communication: bool,
        /// The NPU whose AI CPU asked for it.
        device_id: Option<i32>,
        /// The task of that AI CPU.
        aicpu_task_id: Option<i64>,
        /// Its communicator, in `comm_groups`.
        group_id: Option<Text>,
        /// The communicator's name.
        group_name: Option<Text>,
        /// The number of ranks in the group.
        rank_count: Option<i32>,
        /// This rank's number within the group.
        local_rank: Option<i32>,
        /// The peer's number within the group.
        remote_rank: Option<i32>,
        /// Its lane within the collective.
        plane_id: Option<i32>,
        /// The link, such as `ROCE`.
        link_type: Option<Text>,
        /// The transport, such as `RDMA`.
        transport_type: Option<Text>,
        /// For RDMA: `RDMA_SEND_PAYLOAD` or `RDMA_SEND_NOTIFY`.
        rdma_type: Option<Text>,
        /// The reduction, such as `SUM`.
        reduce_op: Option<Text>,
        /// The elements' data type.
        dtype: Option<Text>,
        /// The notification that it sets or waits for, in decimal.
        notify_id: Option<Text>,
        /// What it moves.
        size_bytes: Option<i64>,
        /// HCCL's own estimate of its duration.
        estimate_ns: Option<f64>,
    }
}
