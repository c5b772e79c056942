use crate::row::table;

table! {
    /// One row per device and step. A capture without step marks has none.
    pub struct Step in "steps" sorted by start_ns {
        /// The NPU; null if the capture has no device data.
        device_id: Option<i32>,
        /// The profiler's own number for the step.
        step_id: i64,
        /// What marked it: `profiler_step`, `user_step`, `graph_iteration`, `marker` or `kernel`.
        source: &'static str,
        /// When it began, on the side that marked it.
        start_ns: i64,
        /// When it ended there.
        end_ns: i64,
        /// Whether those are host times. The device does the step's work later.
        is_host_range: bool,
    }
}
