//! The records that a device writes to `device_<n>/data/` about its tasks.
//!
//! A *tick* is a value of the device's system counter.

mod ids;
mod l2_cache;
mod pmu;
mod power;
mod stars;
mod ts_track;

pub use ids::{IdMode, IdWords};
pub use l2_cache::L2CacheRecord;
pub use pmu::{Core, StarsPmu};
pub use power::{PowerChange, PowerRecord};
pub use stars::{CONTEXT_TYPES, SQE_TYPES, StarsHeader, StarsLog};
pub use ts_track::{TaskFlip, TsHeader, TsRecord};
