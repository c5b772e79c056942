use crate::Text;
use crate::row::table;

table! {
    /// The compiled graphs that were loaded.
    pub struct Model in "models" {
        /// The model, as `tasks` names it.
        model_id: i64,
        /// Its name.
        name: Option<Text>,
        /// The graph that it was compiled from.
        graph_id: Option<i64>,
    }
}
