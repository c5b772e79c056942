//! Set arithmetic on time intervals, shared by the converter, the lake and the SQL functions.
//!
//! ```
//! use npulake_intervals::IntervalSet;
//!
//! let computing = IntervalSet::from_iter([0..10, 5..20]);
//! let communication = IntervalSet::from_iter([15..30, 40..45]);
//! assert_eq!(computing.length(), 20);
//! assert_eq!(communication.minus(&computing).intervals(), [20..30, 40..45]);
//! ```

use std::ops::Range;

/// A half-open span of nanoseconds.
pub type Interval = Range<i64>;

/// An interval's length, which is 0 if it ends before it starts.
#[inline]
pub fn length(interval: &Interval) -> i64 {
    interval.end.saturating_sub(interval.start).max(0)
}

/// The part of an interval that lies in `window`. It may be empty.
#[inline]
pub fn clip(interval: &Interval, window: &Interval) -> Interval {
    interval.start.max(window.start)..interval.end.min(window.end)
}

/// Ranges in order, and as one wherever they overlap or touch.
pub fn merged<T: Ord + Copy>(mut ranges: Vec<Range<T>>) -> Vec<Range<T>> {
    ranges.sort_unstable_by_key(|range| range.start);
    ranges.dedup_by(|next, merged| {
        let touches = next.start <= merged.end;
        if touches {
            merged.end = merged.end.max(next.end);
        }
        touches
    });
    ranges
}

/// A set of instants, held as sorted intervals that neither overlap nor touch.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct IntervalSet(Vec<Interval>);

impl IntervalSet {
    /// The set's intervals, in order.
    pub fn intervals(&self) -> &[Interval] {
        &self.0
    }

    /// The time that the set covers.
    pub fn length(&self) -> i64 {
        self.0.iter().map(length).fold(0, i64::saturating_add)
    }

    /// The set's intervals that reach into `window`, cut to it.
    pub fn within(&self, window: &Interval) -> impl Iterator<Item = Interval> {
        let first = self.0.partition_point(|it| it.end <= window.start);
        self.0[first..].iter().map(|it| clip(it, window)).take_while(|it| !it.is_empty())
    }

    /// The time that the set covers in `window`.
    pub fn length_within(&self, window: &Interval) -> i64 {
        self.within(window).map(|it| length(&it)).fold(0, i64::saturating_add)
    }

    /// The instants in both sets. It is quick if `other` is the smaller.
    pub fn intersection(&self, other: &Self) -> Self {
        Self(other.0.iter().flat_map(|window| self.within(window)).collect())
    }

    /// The instants in either set.
    pub fn union(&self, other: &Self) -> Self {
        self.0.iter().chain(&other.0).cloned().collect()
    }

    /// The instants of this set that are not in `other`.
    pub fn minus(&self, other: &Self) -> Self {
        let mut rest = Vec::new();
        let mut cuts = other.0.iter().peekable();
        for interval in &self.0 {
            let mut from = interval.start;
            while let Some(cut) = cuts.peek().filter(|cut| cut.start < interval.end) {
                if from < cut.start {
                    rest.push(from..cut.start);
                }
                from = from.max(cut.end);
                if cut.end > interval.end {
                    break; // It may cut the next interval too.
                }
                cuts.next();
            }
            if from < interval.end {
                rest.push(from..interval.end);
            }
        }
        Self(rest)
    }

    /// The holes between the set's first and last instant.
    pub fn gaps(mut self) -> Self {
        for next in 1..self.0.len() {
            self.0[next - 1] = self.0[next - 1].end..self.0[next].start;
        }
        self.0.pop();
        self
    }
}

/// Takes intervals in any order, in linear time if they are sorted. Empty ones cover nothing.
impl FromIterator<Interval> for IntervalSet {
    fn from_iter<I: IntoIterator<Item = Interval>>(intervals: I) -> Self {
        let mut intervals = intervals.into_iter().filter(|it| !it.is_empty()).peekable();
        if intervals.peek().is_none() {
            return Self::default();
        }
        // Untouched capacity is free, and growing would copy.
        let mut all = Vec::with_capacity(intervals.size_hint().1.unwrap_or(0));
        all.extend(intervals);
        Self(merged(all))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use proptest::prelude::*;

    use super::*;

    fn intervals() -> impl Strategy<Value = Vec<Interval>> {
        prop::collection::vec((0..60i64, -1..12i64).prop_map(|(at, len)| at..at + len), 0..12)
    }

    fn instants(intervals: &[Interval]) -> BTreeSet<i64> {
        intervals.iter().cloned().flatten().collect()
    }

    proptest! {
        #[test]
        fn agrees_with_sets_of_instants(a in intervals(), b in intervals()) {
            let (left, right) = (instants(&a), instants(&b));
            let (a, b) = (IntervalSet::from_iter(a), IntervalSet::from_iter(b));
            let hull = left.first().zip(left.last()).map_or(0..0, |(first, last)| *first..*last);
            let holes = hull.filter(|instant| !left.contains(instant)).collect();

            prop_assert_eq!(a.length(), left.len() as i64);
            prop_assert_eq!(a.length_within(&(20..40)), left.range(20..40).count() as i64);
            let results = [a.union(&b), a.intersection(&b), a.minus(&b), a.gaps()];
            for (set, model) in results.into_iter().zip([&left | &right, &left & &right, &left - &right, holes]) {
                prop_assert_eq!(instants(set.intervals()), model);
                prop_assert!(set.intervals().windows(2).all(|pair| pair[0].end < pair[1].start));
            }
        }
    }
}
