//! `host/` and `device_<n>/`, opened: their settings, clocks and streams.

use std::ops::Deref;

use npulake_format::Chip;
use npulake_format::device::{Core, IdMode, PowerRecord};
use npulake_format::metadata::Json;

use super::clock::Clock;
use super::stream::{Piece, Stream, Streams};
use crate::diagnostics::{Account, LeftOut};
use crate::sources::times::{HOUR_NS, MAX_DURATION_NS};
use crate::strays::Strays;

/// How long before the recording a graph may have been loaded.
const MAX_AGE_NS: i64 = 24 * 1000 * HOUR_NS;

/// What the host's and a device's directory have in common.
#[derive(Debug)]
pub(crate) struct Directory {
    /// `info.json`.
    pub info: Json,
    /// `sample.json`.
    pub sample: Json,
    /// When the recording began and ended. Each directory has its own reading.
    pub start_ns: i64,
    pub end_ns: Option<i64>,
    /// The clock of the host's stamps.
    pub stamps: Clock,
    /// The host's `CLOCK_MONOTONIC_RAW`.
    pub host_monotonic: Clock,
    pub(super) streams: Streams,
    pub(super) strays: Strays,
}

impl Directory {
    /// The stream with this stem; an empty one if there is none.
    pub fn stream(&self, stem: &str) -> &Stream {
        self.streams.get(stem)
    }

    /// Every stream, with its stem.
    pub fn streams(&self) -> impl Iterator<Item = (&str, &Stream)> {
        self.streams.iter()
    }

    /// Whether a record can have this time. One that cannot is corrupt.
    #[inline]
    pub fn is_plausible(&self, time_ns: i64) -> bool {
        let latest =
            self.end_ns.map_or(self.start_ns.saturating_add(MAX_DURATION_NS), |end| end.saturating_add(HOUR_NS));
        (self.start_ns.saturating_sub(MAX_AGE_NS)..=latest).contains(&time_ns) && !self.strays.contains(time_ns)
    }

    /// Whether a record can have this start and this end.
    #[inline]
    pub fn is_plausible_span(&self, start_ns: i64, end_ns: i64) -> bool {
        start_ns <= end_ns && self.is_plausible(start_ns) && self.is_plausible(end_ns)
    }

    /// A record's time if it is plausible. Otherwise the record is counted as lost.
    #[inline]
    pub fn checked_ns(&self, time_ns: i64, account: &Account) -> Option<i64> {
        account.require(self.is_plausible(time_ns).then_some(time_ns), LeftOut::IMPOSSIBLE_TIME)
    }

    /// The length of a record's span if it is plausible. Otherwise the record is counted as lost.
    #[inline]
    pub fn span_ns(&self, start_ns: i64, end_ns: i64, account: &Account) -> Option<i64> {
        account.require(self.is_plausible_span(start_ns, end_ns).then(|| end_ns - start_ns), LeftOut::IMPOSSIBLE_TIME)
    }
}

/// One NPU's directory.
#[derive(Debug)]
pub(crate) struct Device {
    pub id: u16,
    pub chip: Chip,
    pub id_mode: IdMode,
    /// The clock of its system counter.
    pub ticks: Clock,
    /// Its own monotonic nanoseconds.
    pub monotonic: Clock,
    /// Microseconds since it started.
    pub elapsed: Clock,
    pub(super) directory: Directory,
}

impl Device {
    /// The number of AI Cores of a kind.
    pub fn cores(&self, core: Core) -> Option<u32> {
        let key = if core == Core::Cube { "DeviceInfo/0/ai_core_num" } else { "DeviceInfo/0/aiv_num" };
        self.info.number(key).filter(|&count| count > 0)
    }

    /// The AI Cores' rated frequency.
    pub fn rated_mhz(&self) -> Option<f64> {
        self.info.number("DeviceInfo/0/aic_frequency").filter(|&mhz| mhz > 0.0)
    }

    /// The changes of a frequency or a voltage in one stream, by time.
    pub fn power_changes(&self, stem: &str, kind: u32) -> Vec<(i64, f64)> {
        let mut changes = self.stream(stem).pieces(|piece: &Piece<PowerRecord>, changes| {
            let all = piece.records().filter(|record| record.kind == kind).flat_map(PowerRecord::changes);
            changes.extend(all.map(|change| (self.ticks.ns(change.tick), f64::from(change.value))));
        });
        changes.sort_by_key(|&(time, _)| time);
        changes
    }
}

impl Deref for Device {
    type Target = Directory;

    fn deref(&self) -> &Directory {
        &self.directory
    }
}
