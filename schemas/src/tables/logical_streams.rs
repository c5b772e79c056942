use crate::row::table;

table! {
    /// Which stream of a compiled graph each of the device's streams carries.
    pub struct LogicalStreamRow in "logical_streams" {
        /// The device's stream, as `tasks` names it.
        stream_id: i64,
        /// The graph's stream.
        logical_stream_id: i64,
    }
}
