use crate::Text;
use crate::row::table;

table! {
    /// The memory that the compiler set aside for the operators of static graphs.
    pub struct StaticMemoryRow in "static_memory" {
        /// The graph.
        graph_id: i64,
        /// The operator's name; null in the row that has the graph's total.
        name: Option<Text>,
        /// The dynamic operator that the graph is part of.
        parent_name: Option<Text>,
        /// The size.
        size_bytes: i64,
        /// The first node, in order of execution, that needs the memory.
        first_node: Option<i64>,
        /// The last such node; null if the memory is never reused.
        last_node: Option<i64>,
        /// The size of all of the graph's static memory.
        graph_bytes: Option<i64>,
    }
}
