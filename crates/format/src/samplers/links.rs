//! The binary samplers of a device's links.

use crate::Record;
use crate::layout::layout;

layout! {
    /// PCIe traffic by kind of transaction. Rates are in bytes per microsecond.
    pub struct PcieRecord: 96 {
        /// The device's monotonic nanoseconds.
        0 => time: u64,
        /// Posted requests sent.
        12 => tx_posted: Spread,
        /// Non-posted requests sent.
        24 => tx_non_posted: Spread,
        /// Completions sent.
        36 => tx_completion: Spread,
        /// The latency of non-posted requests, in nanoseconds.
        48 => tx_latency: Spread,
        /// Posted requests received.
        60 => rx_posted: Spread,
        /// Non-posted requests received.
        72 => rx_non_posted: Spread,
        /// Completions received.
        84 => rx_completion: Spread,
    }
}

impl PcieRecord {
    /// The stream's stem.
    pub const STREAM: &str = "pcie.data";
}

layout! {
    /// How a quantity varied within one sample.
    pub struct Spread: 12 {
        /// The lowest value.
        0 => min: u32,
        /// The highest.
        4 => max: u32,
        /// The average.
        8 => avg: u32,
    }
}

impl Spread {
    /// What the minimum starts from, and stays at if nothing is measured.
    pub const UNMEASURED: u32 = 0xF_FFFF;

    /// The lowest value, if any was measured.
    pub fn measured_min(self) -> Option<u32> {
        Some(self.min).filter(|&min| min != Self::UNMEASURED)
    }
}

layout! {
    /// The traffic of one Unified Bus port.
    pub struct UbRecord: 128 {
        /// The port.
        4 => port: u16,
        /// Microseconds since the device started.
        8 => time: u64,
        /// The MB/s that UDMA received.
        16 => udma_rx: u64,
        /// The MB/s that it sent.
        24 => udma_tx: u64,
        /// What the port received.
        32 => rx: UbCounters,
        /// What it sent.
        80 => tx: UbCounters,
    }
}

impl UbRecord {
    /// The stream's stem.
    pub const STREAM: &str = "ub.data";
}

layout! {
    /// One direction of a Unified Bus port.
    pub struct UbCounters: 48 {
        /// The bandwidth.
        0 => bandwidth: u64,
        /// The rate of packets.
        8 => packet_rate: u64,
        /// Bytes.
        16 => bytes: u64,
        /// Packets.
        24 => packets: u64,
        /// Errors.
        32 => errors: u64,
        /// Dropped packets.
        40 => drops: u64,
    }
}

impl Record for PcieRecord {}
impl Record for UbRecord {}
