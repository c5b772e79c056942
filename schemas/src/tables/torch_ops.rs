use crate::Text;
use crate::row::table;

table! {
    /// One row per PyTorch operator, user range, or visit to torch_npu's task queue.
    pub struct TorchOp in "torch_ops" sorted by start_ns {
        /// Its number within its capture.
        torch_op_id: i64,
        /// When it began.
        start_ns: i64,
        /// When it ended.
        end_ns: i64,
        /// How long it took.
        duration_ns: i64,
        /// Its OS thread.
        thread_id: i64,
        /// `operator`, `enqueue` or `dequeue`.
        kind: Text,
        /// Its name, such as `aten::matmul`.
        name: Text,
        /// The innermost operator around it on its thread. For a dequeue, the operator that enqueued it.
        parent_op_id: Option<i64>,
        /// The number of operators around it.
        depth: i32,
        /// For an operator, the innermost one of any thread that was open when it began. torch_npu
        /// takes that as its parent, which puts backward operators below the main thread's.
        outer_op_id: Option<i64>,
        /// The innermost Python call around it, in `python_calls`.
        python_call_id: Option<i64>,
        /// The innermost `nn.Module` around it.
        module: Option<Text>,
        /// What pairs an enqueue with its dequeue.
        correlation_id: Option<i64>,
        /// What pairs a forward operator with its backward one.
        sequence_number: Option<i64>,
        /// PyTorch's number for the forward thread; 0 in forward operators.
        forward_thread_id: Option<i64>,
        /// Its inputs' shapes: dimensions joined by `,`, inputs by `;`.
        input_shapes: Option<Text>,
        /// Its inputs' types, joined by `;`.
        input_dtypes: Option<Text>,
        /// The Python stack, innermost frame first, joined by `;`.
        call_stack: Option<Text>,
        /// The step in which it began, in `steps`; for a dequeue, in which it was enqueued.
        step_id: Option<i64>,
    }
}
