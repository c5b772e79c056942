use crate::Text;
use crate::row::table;

table! {
    /// One row per run of a device task of any kind: kernels, copies, events and the steps of
    /// collectives.
    pub struct TaskRow in "tasks" sorted by start_ns {
        /// The NPU.
        device_id: i32,
        /// The run's number within its capture. Unlike `task_id`, it never repeats.
        task_uid: i64,
        /// When it began.
        start_ns: i64,
        /// When it ended.
        end_ns: i64,
        /// How long it ran.
        duration_ns: i64,
        /// Its stream.
        stream_id: Option<i32>,
        /// Its id on the stream. Ids wrap, and a graph reuses them on every run.
        task_id: Option<i64>,
        /// How often the stream's ids had wrapped, or the stream been destroyed, before it.
        batch_id: i32,
        /// Its number within an FFTS+ launch.
        context_id: Option<i32>,
        /// Whether it only wraps the contexts of an FFTS+ launch. Leave these out of sums.
        is_parent: bool,
        /// The operator's name, if it is a kernel.
        name: Option<Text>,
        /// The kind of core that the operator asked for, such as `AI_VECTOR_CORE`.
        core_type: Option<Text>,
        /// The kind of task that the host launched, such as `KERNEL_AIVEC` or `MEMCPY_ASYNC`.
        runtime_type: Option<Text>,
        /// The kind of task that the device ran, such as `AI_CORE` or `SDMA_SQE`.
        hardware_type: Option<Text>,
        /// The compiled kernel's name.
        binary_name: Option<Text>,
        /// For a SIMT kernel: its blocks along x, y and z, joined by `,`.
        simt_grid: Option<Text>,
        /// For a SIMT kernel: the threads of a block along x, y and z.
        simt_block: Option<Text>,
        /// The graph that it belongs to.
        model_id: Option<i64>,
        /// The call that launched it, in `api_calls`.
        call_id: Option<i64>,
        /// When the host put it on its stream.
        submit_ns: Option<i64>,
        /// The torch operator that launched it, in `torch_ops`.
        torch_op_id: Option<i64>,
        /// The step whose work it is, in `steps`.
        step_id: Option<i64>,
        /// For a copy: its size.
        copy_bytes: Option<i64>,
        /// For a copy: its direction, such as `host to device`.
        copy_direction: Option<Text>,
    }
}
