//! The records that a device writes to `device_<n>/data/` about its tasks.
//!
//! A *tick* is a value of the device's system counter.

mod hwts;
mod ids;
mod l2_cache;
mod metrics;
mod pmu;
mod power;
mod stars;
mod ts_track;

pub use hwts::{HWTS_TYPES, HwtsLog, HwtsPmu};
pub use ids::{IdMode, IdWords, STREAM_BITS};
pub use l2_cache::{L2CacheRecord, SocPmu};
pub use metrics::{Formula, Meter, Metric, Pipe, Setup};
pub use pmu::{Core, CoreSample, CoreSampleV6, StarsPmu, StarsPmuV6};
pub use power::{PowerChange, PowerRecord};
pub use stars::{CONTEXT_TYPES, SQE_TYPES, SQE_TYPES_V6, StarsHeader, StarsLog, StarsLogV6};
pub use ts_track::{BlockCount, TaskFlip, TaskProgress, TsCounters, TsHeader, TsRecord, TsTimeline};
