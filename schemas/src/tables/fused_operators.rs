use crate::Text;
use crate::row::table;

table! {
    /// The operators that the graph compiler made of several.
    pub struct FusedOperatorRow in "fused_operators" {
        /// The model that it is part of, in `models`.
        model_id: Option<i64>,
        /// Its name, as `kernels` has it.
        name: Option<Text>,
        /// The operators that it replaces, joined by `;`.
        original_names: Text,
        /// The size of its inputs.
        input_bytes: Option<i64>,
        /// The size of its outputs.
        output_bytes: Option<i64>,
        /// The size of its weights.
        weight_bytes: Option<i64>,
        /// The size of its workspace.
        workspace_bytes: Option<i64>,
        /// The sum of those.
        total_bytes: Option<i64>,
    }
}
