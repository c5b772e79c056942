use crate::Text;
use crate::row::table;

table! {
    /// One row per busy spell or checkpoint of a pipe in a traced AI Core, on the 950.
    pub struct BiuPerf in "biu_perf" sorted by start_ns {
        /// The NPU.
        device_id: i32,
        /// The group of one cube core and two vector cores.
        core_group: i32,
        /// The core within it: `aic`, `aiv0` or `aiv1`.
        core: Text,
        /// The block of the kernel that the core was running.
        block_id: Option<i32>,
        /// `SU`, `VEC`, `CUBE`, `MTE1`, `MTE2`, `MTE3` or `FIXP`.
        pipe: Text,
        /// When it began.
        start_ns: i64,
        /// When it ended; for a checkpoint, its start.
        end_ns: i64,
        /// Its length.
        duration_ns: i64,
        /// For a checkpoint: the value that the kernel gave it.
        checkpoint: Option<i32>,
    }
}
