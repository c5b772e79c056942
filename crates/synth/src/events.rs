//! What a simulated rank did. Times are Unix nanoseconds by a true clock, in whole device ticks.

use std::ops::Range;

use crate::model::Operator;
use crate::shape::Variant;

/// One tick of the device's 50 MHz counter, and two of the host's.
pub(crate) const TICK_NS: i64 = 20;
/// 2026-01-01, 00:00 UTC.
pub(crate) const START_NS: i64 = 1_767_225_600_000_000_000;

#[derive(Debug, Clone)]
pub(crate) struct Step {
    /// When the host waited for its batch, which opens the step.
    pub loading: Range<i64>,
    pub launches: Vec<Launch>,
    /// When the host waited for the device, which closes the step.
    pub synchronising: Range<i64>,
}

/// An operator's call on the host, and its run on the device.
#[derive(Debug, Clone)]
pub(crate) struct Launch {
    pub call: Range<i64>,
    pub run: Range<i64>,
    pub work: Work,
    pub variant: Variant,
}

#[derive(Debug, Clone)]
pub(crate) enum Work {
    Kernel(&'static Operator),
    Collective(Box<Collective>),
}

/// One rank's part in a collective: it waits for the others, then sends to the next in the ring.
#[derive(Debug, Clone)]
pub(crate) struct Collective {
    pub op_type: &'static str,
    pub group: Group,
    pub bytes: u64,
    pub peer: u32,
    /// When its data was under way. It is empty for a receive.
    pub transfer: Range<i64>,
}

/// The ranks `first`, `first + stride`, and so on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Group {
    pub role: Role,
    pub first: u32,
    pub stride: u32,
    pub size: u32,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    Tensor,
    Pipeline,
    Data,
    World,
}

impl Launch {
    /// The node-level call inside the operator's.
    pub fn node(&self) -> Range<i64> {
        self.call.start + 100 * TICK_NS..self.call.end - 50 * TICK_NS
    }
}

impl Group {
    pub fn ranks(self) -> impl Iterator<Item = u32> + Clone {
        (0..self.size).map(move |local| self.first + local * self.stride)
    }

    pub fn local(self, rank: u32) -> u32 {
        (rank - self.first) / self.stride
    }

    /// The framework's name for its role.
    pub fn role_name(self) -> &'static str {
        ["tp", "pp", "dp", "default_group"][self.role as usize]
    }

    /// HCCL's name for it.
    pub fn name(self) -> String {
        format!("group_{}_{}", self.role_name(), self.first)
    }
}
