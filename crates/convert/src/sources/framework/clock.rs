//! The clock of the framework's records.

use std::ops::RangeInclusive;

use npulake_format::metadata::Json;

use crate::sources::raw::{Clock, Directory};
use crate::sources::times::{HOUR_NS, MAX_DURATION_NS};
use crate::strays::Strays;

/// How far outside the recording a record may lie.
const MARGIN_NS: i64 = 24 * HOUR_NS;
/// torch_npu's guess at the rate of a counter that does not state it.
const DEFAULT_MHZ: f64 = 100.0;

pub(super) struct HostClock {
    clock: Clock,
    plausible: RangeInclusive<i64>,
    strays: Strays,
}

impl HostClock {
    /// The raw capture's anchors are better than those in `info`, which rest on a clock that drifts.
    /// If `info` does not say whether readings are counter ticks, a `sample` of them does.
    pub fn new(info: &Json, host: Option<&Directory>, sample: Option<u64>, strays: Strays) -> Option<Self> {
        let monotonic = host.map(|host| host.host_monotonic).or_else(|| own_monotonic(info))?;
        let counter = host.map(|host| host.stamps).filter(|&stamps| stamps != monotonic);
        let clock = match info.value("start_info/syscnt_enable").and_then(|flag| flag.as_bool()) {
            Some(true) => counter.or_else(|| own_counter(info, monotonic))?,
            Some(false) => monotonic,
            None => {
                let distance = |clock: Clock| sample.map(|reading| clock.ns(reading).abs_diff(monotonic.origin_ns()));
                counter.filter(|&counter| distance(counter) < distance(monotonic)).unwrap_or(monotonic)
            }
        };
        let (start, end) = host.map_or_else(|| recorded_window(info), |host| (Some(host.start_ns), host.end_ns));
        let start = start.or(end.map(|end| end.saturating_sub(MAX_DURATION_NS)))?;
        let end = end.unwrap_or(start.saturating_add(MAX_DURATION_NS));
        Some(Self { clock, plausible: start.saturating_sub(MARGIN_NS).max(0)..=end.saturating_add(MARGIN_NS), strays })
    }

    /// The Unix time of a reading, unless it is corrupt.
    #[inline]
    pub fn ns(&self, reading: u64) -> Option<i64> {
        Some(self.clock.ns(reading)).filter(|time| self.plausible.contains(time) && !self.strays.contains(*time))
    }
}

/// When the recording began and ended, by `profiler_info.json` alone.
pub(super) fn recorded_window(info: &Json) -> (Option<i64>, Option<i64>) {
    let monotonic = own_monotonic(info);
    let started = info.number("start_info/start_monotonic").filter(|&reading| reading > 0);
    (monotonic.zip(started).map(|(clock, reading)| clock.ns(reading)), monotonic.map(|clock| clock.origin_ns()))
}

fn own_monotonic(info: &Json) -> Option<Clock> {
    Some(Clock::nanoseconds(info.number("end_info/MonotonicTimeEnd")?, info.number("end_info/collectionTimeEnd")?))
}

fn own_counter(info: &Json, monotonic: Clock) -> Option<Clock> {
    let mhz = info.number("start_info/freq").filter(|&mhz| mhz > 0.0).unwrap_or(DEFAULT_MHZ);
    Clock::counter(mhz, info.number("start_info/start_cnt")?, monotonic.ns(info.number("start_info/start_monotonic")?))
}
