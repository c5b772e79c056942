use crate::row::table;

table! {
    /// The readings of the 950's power manager. Only the frequency has a published meaning.
    pub struct LowPowerSample in "low_power" sorted by time_ns {
        /// The NPU.
        device_id: i32,
        /// When it was sampled.
        time_ns: i64,
        /// The die: 0 and 1 compute, 2 and 3 do I/O.
        die_id: i32,
        /// Software reading 0: on dies 0 and 1, the AI Core frequency.
        frequency_mhz: i32,
        /// Software reading 1.
        software_1: i32,
        /// Software reading 2.
        software_2: i32,
        /// Software reading 3.
        software_3: i32,
        /// Software reading 4.
        software_4: i32,
        /// Software reading 5.
        software_5: i32,
        /// Software reading 6.
        software_6: i32,
        /// Software reading 7.
        software_7: i32,
        /// Software reading 8.
        software_8: i32,
        /// Software reading 9.
        software_9: i32,
        /// Hardware reading 0.
        hardware_0: i32,
        /// Hardware reading 1.
        hardware_1: i32,
        /// Hardware reading 2.
        hardware_2: i32,
        /// Hardware reading 3.
        hardware_3: i32,
        /// Hardware reading 4.
        hardware_4: i32,
        /// Hardware reading 5.
        hardware_5: i32,
        /// Hardware reading 6.
        hardware_6: i32,
        /// Hardware reading 7.
        hardware_7: i32,
        /// Hardware reading 8.
        hardware_8: i32,
        /// Hardware reading 9.
        hardware_9: i32,
    }
}
