use crate::row::table;

table! {
    /// One row per wait in `ccu_missions` and peer that it had to wait for.
    pub struct CcuWait in "ccu_waits" sorted by start_ns {
        /// The NPU.
        device_id: i32,
        /// The wait, in `ccu_missions`.
        mission_id: i64,
        /// When the wait began.
        start_ns: i64,
        /// The peer's number within the group.
        remote_rank: i32,
        /// How long the peer took to signal.
        duration_ns: i64,
    }
}
