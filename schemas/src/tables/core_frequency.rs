use crate::row::table;

table! {
    /// The AI Core frequency: its value when the device started, then each change.
    pub struct CoreFrequency in "core_frequency" sorted by time_ns {
        /// The NPU.
        device_id: i32,
        /// From when the value holds.
        time_ns: i64,
        /// The die, on chips that report several.
        die_id: Option<i32>,
        /// The frequency.
        frequency_mhz: f64,
    }
}
