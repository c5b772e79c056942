use crate::Text;
use crate::row::table;

table! {
    /// One row per Python call, module call, C call from Python, or garbage collection.
    pub struct PythonCall in "python_calls" sorted by start_ns {
        /// Its number within its capture.
        python_call_id: i64,
        /// When it began.
        start_ns: i64,
        /// When it returned.
        end_ns: i64,
        /// How long it took.
        duration_ns: i64,
        /// Its process.
        process_id: Option<i64>,
        /// Its OS thread; null for a garbage collection, which stops them all.
        thread_id: Option<i64>,
        /// `python`, `module`, `c` or `gc`.
        kind: Text,
        /// `file(line): function`, `nn.Module: Class_0`, or a C function's description.
        name: Text,
        /// The innermost call around it.
        parent_call_id: Option<i64>,
        /// The number of calls around it.
        depth: i32,
    }
}
