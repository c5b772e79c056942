//! The intervals between samples, which turn counts into rates.

use foldhash::HashMap;

use super::sampler::Sampler;
use crate::sorting::sort_by_key;

/// The time that one sample covers.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Interval {
    ns: i64,
}

impl Interval {
    /// `None` unless time moves forward.
    pub fn between(from_ns: i64, to_ns: i64) -> Option<Self> {
        to_ns.checked_sub(from_ns).filter(|&ns| ns > 0).map(|ns| Self { ns })
    }

    /// `amount` per second.
    pub fn rate(self, amount: f64) -> f64 {
        amount * 1e9 / self.ns as f64
    }
}

/// Where a sample belongs.
pub(super) struct Place {
    pub time_ns: i64,
    /// What tells the series of one stream apart, such as the unit.
    pub series: i32,
}

impl Sampler<'_> {
    /// Puts samples that count "since the previous one" in time order, drops repeats, and gives
    /// each its interval, where that is known. A series' first interval begins at `counting_from_ns`.
    pub fn intervals<T: Send>(
        &self,
        mut samples: Vec<T>,
        counting_from_ns: Option<i64>,
        place: impl Fn(&T) -> Place + Sync,
    ) -> impl Iterator<Item = (T, Option<Interval>)> {
        sort_by_key(&mut samples, &|sample| place(sample).time_ns);
        let (mut latest, mut intervals, all) = (HashMap::default(), Vec::with_capacity(samples.len()), samples.len());
        samples.retain(|sample| {
            let Place { time_ns, series } = place(sample);
            let previous = latest.insert(series, time_ns);
            let is_new = previous != Some(time_ns);
            if is_new {
                intervals.push(previous.or(counting_from_ns).and_then(|from_ns| Interval::between(from_ns, time_ns)));
            }
            is_new
        });
        self.account().skip(all - samples.len(), "that repeat a sample");
        if self.account().is_damaged() {
            forget_gaps(&mut intervals);
        }
        samples.into_iter().zip(intervals)
    }
}

/// The sample after a lost one counts from a time that is lost too. It shows as an interval of
/// about twice the usual length, or more.
fn forget_gaps(intervals: &mut [Option<Interval>]) {
    let mut known: Vec<Interval> = intervals.iter().flatten().copied().collect();
    let Some(last) = known.len().checked_sub(1) else { return };
    let usual = known.select_nth_unstable(last / 2).1.ns;
    for interval in intervals {
        interval.take_if(|interval| interval.ns - usual > usual / 2);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn jitter_is_no_gap() {
        let mut intervals = [0, 20, 24, 40, 19, 2000, 20].map(|ns| Interval::between(0, ns));
        forget_gaps(&mut intervals);
        assert_eq!(intervals, [0, 20, 24, 0, 19, 0, 20].map(|ns| Interval::between(0, ns)));
    }
}
