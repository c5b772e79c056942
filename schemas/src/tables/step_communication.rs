use crate::Text;
use crate::row::table;

table! {
    /// How much of each kind of communication was hidden: one row per row of `step_times`, group and
    /// operator type. Where two kinds run at once, the time counts for both.
    pub struct StepCommunication in "step_communication" sorted by start_ns {
        /// The NPU.
        device_id: i32,
        /// The step in which the operators began on the device.
        step_id: Option<i64>,
        /// When the first began.
        start_ns: i64,
        /// `collective`, `point_to_point`, `fused_kernel` (a kernel that computes and communicates)
        /// or `fused_transfer` (such a kernel's communication, where it is recorded apart).
        kind: &'static str,
        /// The communicator, in `comm_groups`.
        group_id: Option<Text>,
        /// The operators' type. For a fused kernel without one, its name.
        op_type: Option<Text>,
        /// The number of operators.
        op_count: i64,
        /// Their summed size.
        size_bytes: Option<i64>,
        /// Time with one of them running.
        communication_ns: i64,
        /// The part of it with no kernel running; for fused kernels, with no ordinary kernel running.
        exposed_ns: i64,
    }
}
