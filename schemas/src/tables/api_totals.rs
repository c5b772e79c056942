use crate::Text;
use crate::row::table;

table! {
    /// `api_calls` summed up by function, so that statistics over many ranks need not read every call.
    pub struct ApiTotal in "api_totals" {
        /// CANN's layer.
        level: Text,
        /// The function.
        name: Text,
        /// How many there were.
        count: i64,
        /// Their summed duration.
        total_ns: i64,
        /// The shortest.
        min_ns: i64,
        /// The longest.
        max_ns: i64,
        /// The population standard deviation of their durations.
        stddev_ns: f64,
    }
}
