//! Which ranks and times a trace shows, and how the ranks' clocks relate.

use std::collections::HashMap;
use std::ops::Range;
use std::str::FromStr;

use npulake_lake::Commit;
use npulake_query::Session;

use crate::Result;
use crate::rows::integers;

/// A stretch of time on a capture's own clock.
pub(super) type Window = Range<i64>;

/// The part of a run to show. The default is all of it.
#[derive(Debug, Clone, Default)]
pub struct Selection {
    /// The ranks; all if empty.
    pub ranks: Vec<i32>,
    /// The steps, each from its start until the device has done its work; all the time if empty.
    pub steps: Vec<i64>,
    /// Leaves out what ends before this.
    pub from: Option<Moment>,
    /// Leaves out what starts at this or later.
    pub to: Option<Moment>,
}

/// A time on the common clock.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Moment {
    /// Nanoseconds after the run's first recording began. It is written with a unit: `1.5s`.
    AfterStart(i64),
    /// Unix nanoseconds, as in the tables.
    Unix(i64),
}

impl FromStr for Moment {
    type Err = &'static str;

    fn from_str(text: &str) -> std::result::Result<Self, Self::Err> {
        /// In 2001. A smaller number is a duration that lacks its unit.
        const MIN_UNIX_NS: i64 = 1_000_000_000_000_000_000;
        let after_start = [("ns", 1.0), ("us", 1e3), ("ms", 1e6), ("s", 1e9)].into_iter().find_map(|(unit, scale)| {
            let number: f64 = text.strip_suffix(unit)?.trim().parse().ok()?;
            (number >= 0.0).then(|| Self::AfterStart((number * scale).round() as i64))
        });
        after_start
            .or(text.parse().ok().filter(|&ns| ns >= MIN_UNIX_NS).map(Self::Unix))
            .ok_or("expected a time since the recording began, such as 1.5s or 200ms, or Unix nanoseconds")
    }
}

const OFFSETS: &str = "SELECT rank_id, offset_ns FROM clock_offsets";

/// Some kinds of input do not say when the recording began.
const STARTS: [&str; 3] = [
    "SELECT rank_id, min(start_ns) FROM captures GROUP BY rank_id",
    "SELECT rank_id, min(start_ns) FROM tasks GROUP BY rank_id",
    "SELECT rank_id, min(time_ns) FROM memory_events GROUP BY rank_id",
];

const STEPS: &str = "
    SELECT step_id, min(start_ns), max(end_ns)
    FROM (SELECT step_id, start_ns, end_ns FROM steps UNION ALL SELECT step_id, start_ns, end_ns FROM tasks)
    GROUP BY step_id";

/// What relates a run's clocks to the common one, which is its lowest rank's.
pub(super) struct Clocks {
    offsets_ns: HashMap<i64, i64>,
    start_ns: i64,
}

impl Clocks {
    pub async fn of(run: &Session) -> Result<Self> {
        let offsets = integers(run, OFFSETS).await?.into_iter();
        let offsets_ns: HashMap<_, _> = offsets.filter_map(|[rank, offset_ns]| rank.zip(offset_ns)).collect();
        let aligned = |[rank, time_ns]: [Option<i64>; 2]| {
            Some(time_ns?.saturating_sub(rank.and_then(|rank| offsets_ns.get(&rank).copied()).unwrap_or(0)))
        };
        for query in STARTS {
            if let Some(start_ns) = integers(run, query).await?.into_iter().filter_map(aligned).min() {
                return Ok(Self { offsets_ns, start_ns });
            }
        }
        Ok(Self { offsets_ns, start_ns: 0 })
    }

    pub fn offset_ns(&self, capture: &Commit) -> Option<i64> {
        self.offsets_ns.get(&capture.key.rank_id?.into()).copied()
    }
}

impl Selection {
    pub(super) fn has_rank(&self, rank: Option<i32>) -> bool {
        self.ranks.is_empty() || rank.is_some_and(|rank| self.ranks.contains(&rank))
    }

    /// What to show of a capture, in the order of the starts.
    pub(super) async fn windows(&self, capture: &Session, clocks: &Clocks, offset_ns: i64) -> Result<Vec<Window>> {
        let own_time = |moment| match moment {
            Moment::AfterStart(ns) => clocks.start_ns.saturating_add(ns).saturating_add(offset_ns),
            Moment::Unix(ns) => ns.saturating_add(offset_ns),
        };
        let range = self.from.map_or(i64::MIN, own_time)..self.to.map_or(i64::MAX, own_time);
        let mut windows = if self.steps.is_empty() {
            vec![range]
        } else {
            let steps = integers::<3>(capture, STEPS).await?.into_iter();
            let chosen = steps.filter(|[step, ..]| step.is_some_and(|step| self.steps.contains(&step)));
            chosen.filter_map(|[_, start, end]| Some(start?.max(range.start)..end?.min(range.end))).collect()
        };
        windows.retain(|window| !window.is_empty());
        windows.sort_by_key(|window| window.start);
        Ok(windows)
    }
}
