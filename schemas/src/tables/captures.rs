use crate::row::table;

table! {
    /// One row per capture: one process and one recording window.
    pub struct CaptureRow in "captures" {
        /// `complete`, `partial` (some data is lost) or `failed` (nothing could be read).
        status: &'static str,
        /// What is lost, in one line. `diagnostics` has the details.
        problem: Option<String>,
        /// The forms of input that were read, such as `raw`.
        sources: String,
        /// The framework whose profiler recorded it: `torch` or `mindspore`.
        framework: Option<&'static str>,
        /// Where the capture was when it was converted.
        path: String,
        /// The machine's name.
        host_name: Option<String>,
        /// The machine's id, which tells hosts apart when containers share a name.
        host_uid: Option<String>,
        /// The profiled process.
        process_id: Option<i64>,
        /// The process's name.
        process_name: Option<String>,
        /// The kind of NPU, such as `Ascend910B`.
        chip: Option<String>,
        /// The profiler's level. At level 0, kernels have names and times only.
        profiler_level: Option<i32>,
        /// When the recording began.
        start_ns: Option<i64>,
        /// When the recording ended; null if the process died first.
        end_ns: Option<i64>,
        /// The size of the input.
        input_bytes: i64,
    }
}
