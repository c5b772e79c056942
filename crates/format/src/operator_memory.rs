//! The allocations of CANN's graph engine.

use crate::host::Header;
use crate::layout::layout;

layout! {
    /// An allocation or a release. Totals are of after it.
    pub struct OperatorMemory: 256 {
        /// Its thread and time.
        0 => header: Header,
        /// The block's address.
        24 => address: u64,
        /// The block's size; negative on release.
        32 => size: i64,
        /// The hash of the operator's name.
        40 => operator: u64,
        /// The pool's live bytes.
        48 => allocated: u64,
        /// The bytes that the pool holds.
        56 => reserved: u64,
        /// The NPU.
        64 => device: u32,
    }
}

impl OperatorMemory {
    /// Its stream, on the host.
    pub const STREAM: &str = "additional.task_memory_info";
}

crate::host::framed_by_header!(OperatorMemory);
