//! The records that the profiled process writes to `host/data/`.
//!
//! A *stamp* is a raw host time. A *hash* is a key of the `hash_dic` stream. Bytes outside the
//! listed fields are often uninitialised memory.

mod api;
pub mod dictionary;
mod header;
mod operator;
mod task;

pub use api::{ACL_FAMILIES, ApiRecord};
pub(crate) use header::framed_by_header;
pub use header::{Header, Level, MAGIC};
pub use operator::{CORE_TYPES, ContextIds, DATA_TYPES, FORMATS, NodeAttributes, NodeInfo, Tensor, TensorInfo};
pub use task::{COPY_DIRECTIONS, COPY_TASK, CopyInfo, RUNTIME_TYPES, StreamSpec, TaskTrack, core_type_of};

/// "No value" in a 32-bit field.
pub const NONE: u32 = u32::MAX;
