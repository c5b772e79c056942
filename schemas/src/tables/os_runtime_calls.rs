use crate::Text;
use crate::row::table;

table! {
    /// One row per system call or pthread call of the profiled process.
    pub struct OsRuntimeCall in "os_runtime_calls" sorted by start_ns {
        /// `syscall` or `pthread`.
        kind: &'static str,
        /// Its place in the log of its kind, from 0. A call is logged when it returns.
        call_index: i64,
        /// When it began.
        start_ns: i64,
        /// When it returned.
        end_ns: i64,
        /// How long it took.
        duration_ns: i64,
        /// The calling thread.
        thread_id: Option<i64>,
        /// The function, such as `futex` or `pthread_mutex_lock`.
        name: Text,
    }
}
