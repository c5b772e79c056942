use crate::Text;
use crate::row::table;

table! {
    /// The phases of the operators that ran on the AI CPU, one row per run.
    pub struct AiCpuNodeRow in "aicpu_nodes" sorted by start_ns {
        /// The NPU.
        device_id: i32,
        /// When it began.
        start_ns: i64,
        /// When it ended.
        end_ns: i64,
        /// How long it ran.
        duration_ns: i64,
        /// Its task's row in `tasks`.
        task_uid: Option<i64>,
        /// That task's stream.
        stream_id: Option<i32>,
        /// That task's id.
        task_id: i64,
        /// The operator's name.
        name: Option<Text>,
        /// How long it took to reach a thread of the AI CPU.
        dispatch_ns: i64,
        /// How long it computed.
        compute_ns: Option<i64>,
        /// How long it copied its results.
        copy_ns: Option<i64>,
        /// From when the scheduler handed it to the AI CPU until that was done with it.
        total_ns: Option<i64>,
    }
}
