use crate::Text;
use crate::row::table;

table! {
    /// One row per loop or wait of the 950's collective communication unit (CCU).
    pub struct CcuMission in "ccu_missions" sorted by start_ns {
        /// The NPU.
        device_id: i32,
        /// The die whose CCU ran it.
        die_id: i32,
        /// The number of its record within the capture. One record can hold a loop and a wait.
        mission_id: i64,
        /// `loop_group` or `wait`.
        kind: &'static str,
        /// When it began.
        start_ns: i64,
        /// When it ended.
        end_ns: i64,
        /// Its length.
        duration_ns: i64,
        /// The stream of its task.
        stream_id: Option<i32>,
        /// Its task.
        task_id: i64,
        /// Its instruction within the task.
        instruction_id: i32,
        /// The collective that it is part of.
        name: Option<Text>,
        /// The collective's communicator.
        group_name: Option<Text>,
        /// For a loop: what it moves.
        size_bytes: Option<i64>,
        /// For a loop that reduces: `SUM`, `PROD`, `MAX` or `MIN`.
        reduce_op: Option<Text>,
        /// For a loop that reduces: the type of its input.
        input_dtype: Option<Text>,
        /// For a loop that reduces: the type of its output.
        output_dtype: Option<Text>,
        /// For a wait: the peer that signalled last. `ccu_waits` has every peer.
        remote_rank: Option<i32>,
        /// For a wait: the signals that it waits for, as bits.
        signal_mask: Option<i64>,
        /// For a wait: which of its channels had had the largest average delay so far.
        slowest_channel_id: Option<i32>,
        /// That delay.
        slowest_channel_delay_ns: Option<i64>,
    }
}
