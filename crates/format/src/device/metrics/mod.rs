//! What the performance counters of an AI Core mean, for each chip and metric group.
//!
//! ```
//! use npulake_format::Chip;
//! use npulake_format::device::{Core, Setup};
//!
//! let setup = Setup { chip: Chip::ASCEND_910B, group: "ResourceConflictRatio", core: Core::Vector, is_sampled: false };
//! let meters = setup.meters(&[0x65, 0x64]);
//! assert_eq!(meters[0].metric.name, "vec_bankgroup_cflt_ratio");
//! assert_eq!(meters[0].read(&[10, 50], Some(200.0), None), Some(0.25));
//! ```

mod table;

use std::borrow::Cow;
use std::collections::HashSet;

use super::Core;
use crate::Chip;
use crate::metadata::event_codes;

/// The units of a core that work in parallel.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Pipe {
    /// The vector unit.
    Vec,
    /// The matrix unit.
    Mac,
    /// The scalar unit.
    Scalar,
    /// Moves data from L1 to L0.
    Mte1,
    /// Loads from main memory.
    Mte2,
    /// Stores to main memory.
    Mte3,
    /// Moves results out of L0C.
    Fixpipe,
}

/// What becomes of a weighted sum of counters.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Formula {
    /// The share of cycles in which a pipe was busy.
    Busy(Pipe),
    /// The share of instruction fetches, which this event counts, that missed the cache.
    MissRate(u32),
    /// A share of the cycles.
    Share,
    /// A share of this event's count.
    ShareOf(u32),
    /// Bytes per second on one core at its rated frequency. The weights are bits.
    Bandwidth,
    /// Bytes. The weights are bytes.
    Volume,
    /// The sum itself.
    Count,
}

impl Formula {
    /// The unit of its values.
    pub fn unit(self) -> &'static str {
        match self {
            Self::Bandwidth => "bytes_per_s",
            Self::Volume => "bytes",
            Self::Count => "count",
            _ => "ratio",
        }
    }
}

/// A quantity that counters give.
#[derive(Debug, Clone)]
pub struct Metric {
    /// The vendor's name for it, less the kind of core and the unit.
    pub name: Cow<'static, str>,
    /// How it is computed.
    pub formula: Formula,
    /// Its events, each with its weight.
    terms: Cow<'static, [(u32, i32)]>,
}

/// How one kind of core was told to count.
#[derive(Debug, Clone, Copy)]
pub struct Setup<'a> {
    /// The chip.
    pub chip: Chip,
    /// The metric group, as `sample.json` names it.
    pub group: &'a str,
    /// The kind of core.
    pub core: Core,
    /// Whether counters are read at intervals, and not after each kernel.
    pub is_sampled: bool,
}

impl Setup<'_> {
    /// The group's metrics, in the vendor's order.
    pub fn metrics(self) -> Vec<Metric> {
        let mut metrics = self.candidates();
        metrics.dedup_by(|next, first| next.name == first.name);
        metrics
    }

    /// Those of them that can be computed when the counters count `events`.
    pub fn meters(self, events: &[u32]) -> Vec<Meter> {
        let mut meters: Vec<_> = self.candidates().into_iter().filter_map(|it| Meter::new(it, events)).collect();
        meters.dedup_by(|next, first| next.metric.name == first.metric.name);
        meters
    }

    fn candidates(self) -> Vec<Metric> {
        let Some(events) = self.group.strip_prefix("Custom:") else { return table::metrics(self) };
        let raw = |event| Metric {
            name: format!("r{event:x}").into(),
            formula: Formula::Count,
            terms: vec![(event, 1)].into(),
        };
        let mut seen = HashSet::new();
        event_codes(events).into_iter().filter(|&event| seen.insert(event)).map(raw).collect()
    }
}

/// A metric, tied to the counters that hold its events.
#[derive(Debug, Clone)]
pub struct Meter {
    /// The metric.
    pub metric: Metric,
    weights: Vec<(usize, f64)>,
    divisor: Option<usize>,
}

impl Meter {
    fn new(metric: Metric, events: &[u32]) -> Option<Self> {
        let counter = |event: u32| events.iter().position(|&it| it == event);
        let weights = metric.terms.iter().map(|&(event, weight)| Some((counter(event)?, weight.into())));
        let divisor = match metric.formula {
            Formula::MissRate(event) | Formula::ShareOf(event) => Some(counter(event)?),
            _ => None,
        };
        Some(Self { weights: weights.collect::<Option<_>>()?, divisor, metric })
    }

    /// The metric's value. A share of nothing is 0.
    #[inline]
    pub fn read(&self, counters: &[u64], cycles: Option<f64>, rated_mhz: Option<f64>) -> Option<f64> {
        let count = |counter: usize| Some(*counters.get(counter)? as f64);
        let sum = self.weights.iter().map(|&(counter, weight)| Some(count(counter)? * weight)).sum::<Option<f64>>()?;
        let share_of = |whole: f64| if whole > 0.0 { sum / whole } else { 0.0 };
        Some(match self.metric.formula {
            Formula::Busy(_) | Formula::Share => share_of(cycles?),
            Formula::MissRate(_) | Formula::ShareOf(_) => share_of(count(self.divisor?)?),
            Formula::Bandwidth => share_of(cycles?) / 8.0 * rated_mhz? * 1e6,
            Formula::Volume | Formula::Count => sum,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn value(chip: u32, group: &str, is_sampled: bool, name: &str, events: &[u32]) -> Option<f64> {
        let meters = Setup { chip: Chip(chip), group, core: Core::Cube, is_sampled }.meters(events);
        meters.iter().find(|meter| meter.metric.name == name)?.read(&[1; 8], Some(1e6), Some(8.0))
    }

    #[test]
    fn weights_depend_on_the_chip_and_the_mode() {
        let l1_write = |chip, is_sampled| value(chip, "Memory", is_sampled, "l1_write_bw", &[0x32]);
        assert_eq!([l1_write(5, false), l1_write(4, false), l1_write(4, true)], [1024.0, 2048.0, 1024.0].map(Some));
        let fops = |chip| value(chip, "ArithmeticUtilization", false, "vector_fops", &[0x4b, 0x4c, 0x4d, 0x4e, 0x4f]);
        assert_eq!([0, 1, 4].map(fops), [320.0, 352.0, 288.0].map(Some));
    }

    #[test]
    fn a_metric_takes_the_events_that_were_counted() {
        let main_memory = |event| value(15, "Memory", false, "main_mem_read_bw", &[event]);
        assert_eq!([0x400, 0x422, 0x1].map(main_memory), [Some(64.0), Some(64.0), None]);
    }
}
