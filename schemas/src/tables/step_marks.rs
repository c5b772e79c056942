use crate::row::table;

table! {
    /// One row per span that the device marked in its step trace, other than a whole iteration.
    pub struct StepMark in "step_marks" sorted by start_ns {
        /// The NPU.
        device_id: i32,
        /// `all_reduce`, `get_next` (fetching a batch) or `user_step`.
        kind: &'static str,
        /// The graph.
        model_id: Option<i64>,
        /// The run of that graph that it belongs to, in `iterations`.
        iteration_id: Option<i64>,
        /// For a user step: the number that the program gave it.
        step_id: Option<i64>,
        /// When it began.
        start_ns: i64,
        /// When it ended.
        end_ns: i64,
        /// Its length.
        duration_ns: i64,
        /// The stream that marked its start.
        stream_id: Option<i32>,
    }
}
