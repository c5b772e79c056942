use crate::row::table;

table! {
    /// One row per finished run of a graph, as the device marked it. Only graph mode has them.
    pub struct Iteration in "iterations" sorted by start_ns {
        /// The NPU.
        device_id: i32,
        /// The graph.
        model_id: i64,
        /// Its number among the graph's runs on this device, from 1.
        iteration_id: i64,
        /// When it began.
        start_ns: i64,
        /// When it ended.
        end_ns: i64,
        /// Its length.
        duration_ns: i64,
        /// When the forward pass began.
        forward_start_ns: Option<i64>,
        /// When the backward pass ended.
        backward_end_ns: Option<i64>,
        /// From the start of the forward pass to the end of the backward pass.
        forward_backward_ns: Option<i64>,
        /// From the end of the backward pass to the iteration's end: the last gradients and the update.
        refresh_ns: Option<i64>,
        /// From the end of any graph's iteration before to the forward pass: the wait for input.
        data_augmentation_ns: Option<i64>,
    }
}
