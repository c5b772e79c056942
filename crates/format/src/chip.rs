//! What differs between chips.

use std::fmt;

use crate::device::Core;

/// A chip, by the `platform_version` of `info.json`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Chip(pub u32);

/// A chip's task scheduler, which decides the layouts of its task logs and PMU records.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scheduler {
    /// The 310 logs to `ts_track.data`.
    Software,
    /// The 910A and the 310P family log to `hwts.data`.
    Hwts,
    /// The 910B and the 310B family log 64-byte records to `stars_soc.data`.
    Stars,
    /// The 950 family logs 32-byte records there, with 32-bit task ids and no stream.
    StarsV6,
}

impl Chip {
    /// Ascend 310.
    pub const ASCEND_310: Self = Self(0);
    /// Ascend 910A.
    pub const ASCEND_910A: Self = Self(1);
    /// Ascend 310P.
    pub const ASCEND_310P: Self = Self(4);
    /// Ascend 910B: Atlas A2 and A3.
    pub const ASCEND_910B: Self = Self(5);
    /// Ascend 310B.
    pub const ASCEND_310B: Self = Self(7);
    /// The nano chip, whose captures share no task format with the others.
    pub const NANO: Self = Self(9);
    /// Ascend 950.
    pub const ASCEND_950: Self = Self(15);
    const NEWEST: Self = Self(16);

    /// The scheduler; `None` for a chip whose device data has no known layout.
    pub fn scheduler(self) -> Option<Scheduler> {
        match self.0 {
            0 => Some(Scheduler::Software),
            1..=4 => Some(Scheduler::Hwts),
            5 | 7 | 8 | 11 => Some(Scheduler::Stars),
            15 | 16 => Some(Scheduler::StarsV6),
            _ => None,
        }
    }

    /// Whether cube and vector cores are separate, each kind with counters of its own.
    pub fn has_split_cores(self) -> bool {
        matches!(self.0, 5 | 15 | 16)
    }

    /// The kind of core with this id in the samples of `ffts_profile.data`.
    pub fn sampled_core(self, core_id: u8) -> Core {
        let last_cube_core = match self.0 {
            5 => 24,
            15 | 16 => 35,
            _ => 0,
        };
        if core_id <= last_cube_core { Core::Cube } else { Core::Vector }
    }

    /// Whether a task id has 32 bits and is unique on its device, whose records then name no stream.
    pub fn has_wide_task_ids(self) -> bool {
        self.scheduler() == Some(Scheduler::StarsV6)
    }

    /// The chip that is shown under this name.
    pub fn named(name: &str) -> Option<Self> {
        (0..=Self::NEWEST.0).map(Self).find(|chip| chip.to_string() == name)
    }

    /// Whether host and device both report each wrap of a stream's task ids.
    pub fn reports_flips(self, driver_version: u64) -> bool {
        const FIRST_DRIVER_WITH_FLIPS: u64 = 0x07_2211;
        matches!(self.0, 1 | 3..=5 | 7 | 8) && driver_version >= FIRST_DRIVER_WITH_FLIPS
    }
}

impl fmt::Display for Chip {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::ASCEND_310 => f.write_str("Ascend310"),
            Self::ASCEND_910A => f.write_str("Ascend910A"),
            Self::ASCEND_310P => f.write_str("Ascend310P"),
            Self::ASCEND_910B => f.write_str("Ascend910B"),
            Self::ASCEND_310B => f.write_str("Ascend310B"),
            Self::ASCEND_950 => f.write_str("Ascend950"),
            Self(16) => f.write_str("Ascend950 (chip 16)"),
            Self(other) => write!(f, "chip {other}"),
        }
    }
}
