//! What all host records start with.

use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

use crate::Names;
use crate::layout::layout;

/// The first two bytes of every host record.
pub const MAGIC: u16 = 0x5A5A;

/// The layer of the software stack that reported a record. Higher levels call lower ones.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, FromBytes, IntoBytes, KnownLayout, Immutable)]
#[repr(C, packed)] // So that it can be compared in place, inside a record.
pub struct Level(pub u16);

impl Level {
    /// The AscendCL API.
    pub const ACL: Self = Self(20000);
    /// Loading and running graphs.
    pub const MODEL: Self = Self(15000);
    /// Launching one operator.
    pub const NODE: Self = Self(10000);
    /// HCCL's tasks.
    pub const COMMUNICATION: Self = Self(5500);
    /// The runtime.
    pub const RUNTIME: Self = Self(5000);

    /// The levels' names.
    pub const NAMES: Names = Names(&[
        (5000, "runtime"),
        (5500, "communication"),
        (6000, "aicpu"),
        (10000, "node"),
        (15000, "model"),
        (20000, "acl"),
        (20500, "msproftx"),
        (25000, "pta"),
        (30000, "pytorch"),
    ]);
}

layout! {
    /// The head of `compact.*`, `additional.*` and `variable.*` records.
    pub struct Header: 24 {
        /// [`MAGIC`].
        0 => magic: u16,
        /// The reporting layer.
        2 => level: Level,
        /// The record's type within its level.
        4 => kind: u32,
        /// The reporting OS thread.
        8 => thread: u32,
        /// The payload's length. Garbage, except in task tracks and variable records.
        12 => length: u32,
        /// When it was reported.
        16 => stamp: u64,
    }
}

/// Makes records of layouts that start with a `header`.
macro_rules! framed_by_header {
    ($($layout:ty),+) => {$(
        impl $crate::Record for $layout {
            fn is_framed(&self) -> bool {
                self.header.magic == $crate::host::MAGIC
            }
        }
    )+};
}

pub(crate) use framed_by_header;
