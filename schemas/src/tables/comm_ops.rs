use crate::Text;
use crate::row::table;

table! {
    /// One row per run of a collective or point-to-point operator, as the device ran it. Its time
    /// includes waiting for other ranks.
    pub struct CommOp in "comm_ops" sorted by start_ns {
        /// The NPU.
        device_id: i32,
        /// The run's number within its capture.
        comm_op_id: i64,
        /// When it began.
        start_ns: i64,
        /// When it ended.
        end_ns: i64,
        /// How long it ran.
        duration_ns: i64,
        /// The vendor's name for the run, such as `hcom_allReduce__865_0_1`.
        name: Text,
        /// The operator's type, such as `hcom_allReduce_`.
        op_type: Option<Text>,
        /// Its communicator, in `comm_groups`: the hash of the group's name, in decimal.
        group_id: Option<Text>,
        /// Its position among the group's operators, from 0 at the start of the capture. With
        /// `group_id`, the key that joins a collective's instances on different ranks.
        sequence: Option<i64>,
        /// The number of ranks in the group.
        group_size: Option<i32>,
        /// The algorithm.
        algorithm: Option<Text>,
        /// The elements' data type.
        dtype: Option<Text>,
        /// The number of elements.
        element_count: Option<i64>,
        /// The elements' size.
        size_bytes: Option<i64>,
        /// Whether it went through a relay.
        is_relayed: Option<bool>,
        /// Whether it was retried.
        is_retried: Option<bool>,
        /// Whether it is the communication of a kernel that also computes (MC2).
        is_fused: bool,
        /// The graph that it belongs to.
        model_id: Option<i64>,
        /// The call that launched it, in `api_calls`.
        call_id: Option<i64>,
        /// When that call began.
        launch_ns: Option<i64>,
        /// The torch operator that launched it, in `torch_ops`.
        torch_op_id: Option<i64>,
        /// That operator's name.
        torch_op: Option<Text>,
        /// The step whose work it is, in `steps`.
        step_id: Option<i64>,
    }
}
