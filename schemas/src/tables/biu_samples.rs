use crate::Text;
use crate::row::table;

table! {
    /// One row per sample of a traced AI Core's pipes and bus interface, on the 910B and 310B. The
    /// samples' clock is not known, so they have no time. Only cube cores report the bus.
    pub struct BiuSample in "biu_samples" {
        /// The NPU.
        device_id: i32,
        /// The group of one cube core and two vector cores.
        core_group: i32,
        /// The core within it: `aic`, `aiv0` or `aiv1`.
        core: Text,
        /// The core's number on the chip.
        core_id: i32,
        /// The sample's number on its core, from 0.
        sample_index: i64,
        /// Its raw timestamp.
        clock_reading: Option<i64>,
        /// The configured number of cycles per sample.
        sample_cycles: Option<i32>,
        /// The busy cycles of the vector unit.
        vector_cycles: Option<i32>,
        /// The busy cycles of the scalar unit.
        scalar_cycles: i32,
        /// The busy cycles of the cube unit.
        cube_cycles: Option<i32>,
        /// The busy cycles of MTE1.
        mte1_cycles: i32,
        /// The busy cycles of MTE2.
        mte2_cycles: i32,
        /// The busy cycles of MTE3.
        mte3_cycles: i32,
        /// The read commands.
        read_commands: Option<i32>,
        /// The write commands.
        write_commands: Option<i32>,
        /// The raw counter of read latency.
        read_latency: Option<i32>,
        /// The raw counter of write latency.
        write_latency: Option<i32>,
        /// The raw counter of data read.
        read_flow: Option<i32>,
        /// The raw counter of data written.
        write_flow: Option<i32>,
        /// The raw counter of data read from the L2 cache.
        l2_read_flow: Option<i32>,
        /// The raw counter of data written to the L2 cache.
        l2_write_flow: Option<i32>,
        /// The hits in the L2 cache.
        l2_hits: Option<i32>,
    }
}
