use crate::Text;
use crate::row::table;

table! {
    /// On the 950, the parts of a task that runs on several kinds of unit at once.
    pub struct FusionTask in "fusion_tasks" sorted by start_ns {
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
        /// The kind of task that the device ran, normally `FUSION`.
        hardware_type: Text,
        /// What ran the part: `CPU`, `AICPU`, `AICORE` or `CCU`.
        unit: Option<&'static str>,
        /// Which of those.
        accelerator_id: i32,
        /// For a CCU, its die.
        ccu_die_id: Option<i32>,
        /// For a CCU, its mission.
        mission_id: Option<i32>,
    }
}
