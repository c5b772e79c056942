use crate::row::table;

table! {
    /// One row per phase of a turn of an MC2 kernel, which computes and communicates in turns, as
    /// its AI CPU partner saw it.
    pub struct Mc2Phase in "mc2_phases" sorted by start_ns {
        /// The NPU.
        device_id: i32,
        /// When it began.
        start_ns: i64,
        /// When it ended.
        end_ns: i64,
        /// How long it lasted.
        duration_ns: i64,
        /// The stream of the AI CPU's kernel.
        stream_id: Option<i32>,
        /// That kernel's id on the stream.
        task_id: Option<i64>,
        /// `WaitCompute` or `Compute`; or a phase of the communication, from `StartServer` to `Finalize`.
        name: &'static str,
        /// The turn, from 0.
        turn: i32,
        /// The kernel's number of turns.
        turn_count: i32,
        /// The size of the turn's data.
        size_bytes: Option<i64>,
    }
}
