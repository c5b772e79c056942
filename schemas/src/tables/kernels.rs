use crate::Text;
use crate::row::table;

table! {
    /// One row per run of a compute task. The `aic_` columns describe the cube cores, or the only
    /// cores of a chip with one kind; the `aiv_` columns, the vector cores.
    pub struct Kernel in "kernels" sorted by start_ns {
        /// The NPU.
        device_id: i32,
        /// Its row in `tasks`.
        task_uid: i64,
        /// When it began.
        start_ns: i64,
        /// When it ended.
        end_ns: i64,
        /// How long it ran.
        duration_ns: i64,
        /// Its stream.
        stream_id: Option<i32>,
        /// Its id on the stream.
        task_id: Option<i64>,
        /// Its number within an FFTS+ launch.
        context_id: Option<i32>,
        /// The operator's name; null if the host recorded none.
        name: Option<Text>,
        /// The operator's type, such as `MatMulV2`. Needs level 1.
        op_type: Option<Text>,
        /// The kind of core, such as `AI_CORE`, `AI_VECTOR_CORE`, `MIX_AIC` or `AI_CPU`. Needs level 1.
        core_type: Option<Text>,
        /// Whether the host described it. The vendor's tools list no others.
        is_described: bool,
        /// Whether it is communication that runs as a kernel, and so does not count as computing.
        is_communication: bool,
        /// Whether its shapes were fixed when it was compiled.
        is_static: Option<bool>,
        /// Whether it may compute in HF32.
        hf32_eligible: Option<bool>,
        /// The number of blocks on its main kind of core.
        block_count: Option<i32>,
        /// For a MIX kernel, the number of blocks on the other kind.
        mix_block_count: Option<i32>,
        /// Its inputs' shapes: dimensions joined by `,`, tensors by `;`.
        input_shapes: Option<Text>,
        /// Its inputs' data types, joined by `;`.
        input_dtypes: Option<Text>,
        /// Its inputs' memory formats, joined by `;`.
        input_formats: Option<Text>,
        /// Its outputs' shapes.
        output_shapes: Option<Text>,
        /// Its outputs' data types.
        output_dtypes: Option<Text>,
        /// Its outputs' memory formats.
        output_formats: Option<Text>,
        /// Its attributes, if they were recorded.
        attributes: Option<Text>,
        /// The graph that it belongs to.
        model_id: Option<i64>,
        /// The call that launched it, in `api_calls`.
        call_id: Option<i64>,
        /// When that call began.
        launch_ns: Option<i64>,
        /// The torch operator that launched it, in `torch_ops`.
        torch_op_id: Option<i64>,
        /// That operator's name.
        torch_op: Option<Text>,
        /// That operator's `nn.Module`; in the backward pass, that of its forward operator.
        module: Option<Text>,
        /// The step whose work it is, in `steps`.
        step_id: Option<i64>,
        /// Cube core cycles, summed over blocks.
        aic_cycles: Option<i64>,
        /// How long the cube cores ran, judging by cycles and blocks.
        aic_time_ns: Option<f64>,
        /// The share of those cycles with the vector unit busy, on chips with one kind of core.
        aic_vec_ratio: Option<f64>,
        /// The share with the matrix unit busy.
        aic_mac_ratio: Option<f64>,
        /// The share with the scalar unit busy.
        aic_scalar_ratio: Option<f64>,
        /// The share spent moving data from L1 to L0.
        aic_mte1_ratio: Option<f64>,
        /// The share spent loading from main memory.
        aic_mte2_ratio: Option<f64>,
        /// The share spent storing to main memory.
        aic_mte3_ratio: Option<f64>,
        /// The share spent moving results out of L0C.
        aic_fixpipe_ratio: Option<f64>,
        /// The share of instruction fetches that missed the cache.
        aic_icache_miss_rate: Option<f64>,
        /// Vector core cycles, summed over blocks.
        aiv_cycles: Option<i64>,
        /// How long the vector cores ran, judging by cycles and blocks.
        aiv_time_ns: Option<f64>,
        /// The share of those cycles with the vector unit busy.
        aiv_vec_ratio: Option<f64>,
        /// The share with the scalar unit busy.
        aiv_scalar_ratio: Option<f64>,
        /// The share spent loading from main memory.
        aiv_mte2_ratio: Option<f64>,
        /// The share spent storing to main memory.
        aiv_mte3_ratio: Option<f64>,
        /// The share of instruction fetches that missed the cache.
        aiv_icache_miss_rate: Option<f64>,
        /// Cube cycles, as a share of what all cube cores offer at their rated frequency in its time.
        cube_utilization: Option<f64>,
    }
}
