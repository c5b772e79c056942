//! The records that a device writes to `device_<n>/data/` about its tasks.
//!
//! A *tick* is a value of the device's system counter.

mod hwts;
mod ids;
mod l2_cache;
mod pmu;
mod power;
mod stars;
mod ts_track;

pub use hwts::{HWTS_TYPES, HwtsLog, HwtsPmu, STREAM_BITS};
pub use ids::{IdMode, IdWords};
pub use l2_cache::L2CacheRecord;
pub use pmu::{Core, StarsPmu};
pub use power::{PowerChange, PowerRecord};
pub use stars::{CONTEXT_TYPES, SQE_TYPES, SQE_TYPES_V6, StarsHeader, StarsLog, StarsLogV6};
pub use ts_track::{BlockCount, TaskFlip, TaskProgress, TsCounters, TsHeader, TsRecord, TsTimeline};
