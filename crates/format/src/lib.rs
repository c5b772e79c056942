//! Layouts and grammars of Ascend profiler files: bytes to typed records, without copying.
//!
//! Nothing here joins records, converts a clock or knows Arrow. The generator of sample captures
//! writes through the same layouts.
//!
//! ```
//! use npulake_format::host::{ApiRecord, Level, MAGIC};
//! use npulake_format::{FromBytes, IntoBytes};
//!
//! let call = ApiRecord { magic: MAGIC, level: Level::NODE, begin: 10, end: 25, ..Default::default() };
//! let read = ApiRecord::ref_from_bytes(call.as_bytes()).unwrap();
//! assert_eq!(read.end - read.begin, 15);
//! ```

#[cfg(target_endian = "big")]
compile_error!("records are read in place, and the profiler writes them little-endian");

pub mod aicpu;
pub mod biu;
pub mod ccu;
mod chip;
pub mod device;
pub mod dpu;
pub mod exported;
pub mod framing;
pub mod ge_log;
pub mod graph;
pub mod hccl;
pub mod host;
pub mod host_usage;
mod layout;
mod log_text;
pub mod marks;
pub mod memscope;
pub mod metadata;
pub mod mspti;
mod names;
pub mod operator_memory;
pub mod samplers;
mod slice_name;
pub mod torch;

pub use chip::{Chip, Scheduler};
pub use layout::Record;
pub use log_text::{Str, whole_number};
pub use names::Names;
pub use slice_name::SliceName;
pub use zerocopy::{FromBytes, IntoBytes};
