use crate::Text;
use crate::row::table;

table! {
    /// One row per CANN call on the host. Calls nest, so a sum over all depths counts time twice.
    pub struct ApiCall in "api_calls" sorted by start_ns {
        /// The call's number within its capture.
        call_id: i64,
        /// When it began.
        start_ns: i64,
        /// When it returned.
        end_ns: i64,
        /// How long it took.
        duration_ns: i64,
        /// The calling OS thread.
        thread_id: i64,
        /// CANN's layer: `acl`, `model`, `node`, `communication` or `runtime`.
        level: Text,
        /// The function, such as `aclnnMatmul` or `launch`.
        name: Text,
        /// The family of an `acl` call, such as `ACL_NN`; `master` or `slave` for `communication`.
        family: Option<Text>,
        /// What it acts on: the operator of a `node` call, the model id of a `model` call.
        item: Option<Text>,
        /// The `call_id` of the innermost call around it.
        parent_call_id: Option<i64>,
        /// The number of calls around it.
        depth: i32,
        /// Where it began, in `torch_ops`: a dequeue, whose parent is the operator, or else the
        /// innermost operator.
        torch_op_id: Option<i64>,
    }
}
