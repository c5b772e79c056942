use crate::row::table;

table! {
    /// On the 950, when and where each block of a kernel ran.
    pub struct BlockDetail in "block_details" sorted by start_ns {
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
        /// The kind of core: `cube` or `vector`. Chips with one kind have `cube`.
        core: &'static str,
        /// The core.
        core_id: i32,
        /// The block's number within its kernel.
        block_id: i32,
        /// Which part of the block this core ran.
        sub_block_id: i32,
        /// The cycles that it took.
        cycles: Option<i64>,
    }
}
