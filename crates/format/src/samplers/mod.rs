//! The system samplers: what a device reports about its memory, caches and links at intervals.

mod links;
mod llc;
mod memory;
mod stars;
mod text;

pub use self::links::{PcieRecord, Spread, UbCounters, UbRecord};
pub use self::llc::{LlcEvents, LlcRecord, LlcRecordV2};
pub use self::memory::{
    DdrRecord, HbmRecord, HbmRecordV2, MODULES, ModuleMemoryRecord, NpuMemoryRecord, QosRecord, has_version_2,
};
pub use self::stars::{
    AccPmuRecord, DieTransferRecord, LinkTransferRecord, LowPowerRecord, SioRecord, SioRecordV6, SocLevelsRecord,
    StarsKind, StarsQosRecord, StarsSample,
};
pub use self::text::{HccsLine, PerfLine, PortCounters, PortLine, is_heading};

/// The kinds of [`PowerRecord`](crate::device::PowerRecord) that hold voltages, with their rails.
pub const VOLTAGE_RAILS: [(u32, &str); 2] = [(1, "ai_core"), (2, "bus")];
