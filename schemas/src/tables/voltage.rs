use crate::row::table;

table! {
    /// The supply voltages: each one's value when the device started, if it is known, then each change.
    pub struct Voltage in "voltage" sorted by time_ns {
        /// The NPU.
        device_id: i32,
        /// From when the value holds.
        time_ns: i64,
        /// `ai_core` or `bus`.
        rail: &'static str,
        /// The voltage.
        voltage_mv: f64,
    }
}
