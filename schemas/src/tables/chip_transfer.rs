use crate::row::table;

table! {
    /// The traffic into and out of the chip, as levels without a unit.
    pub struct ChipTransferSample in "chip_transfer" sorted by time_ns {
        /// The NPU.
        device_id: i32,
        /// When it was sampled.
        time_ns: i64,
        /// `pa` (between chips) or `pcie`.
        link: &'static str,
        /// The link's number, on chips that report by link.
        link_id: Option<i32>,
        /// The die, on chips that report by die.
        die_id: Option<i32>,
        /// What a PA link received, or PCIe read.
        read_level: i64,
        /// What a PA link sent, or PCIe wrote.
        write_level: i64,
    }
}
