//! How far a device's clock is ahead of the host's.
//!
//! The two are matched once, when the recording starts, and then drift apart: in one real capture, by
//! half a millisecond in 19 s. That is longer than most gaps, and would pass for time spent on the
//! stream. But no kernel starts before it is submitted, and an idle device starts one at once, so the
//! shortest waits show the error.

use npulake_intervals::Interval;

/// What the clocks may differ by at the start. Real captures show up to 41 µs.
const MAX_INITIAL_NS: i64 = 100_000;

/// They drift by at most 1 ns in this many: 50 ppm. Real captures show up to 28 ppm.
const NS_PER_DRIFT_NS: i64 = 20_000;

/// An idle device starts a kernel within this time of its submission.
const PROMPT_NS: i64 = 20_000;

/// Drift within this time is neglected.
const PERIOD_NS: i64 = 100_000_000;

pub(super) struct Drift {
    origin: i64,
    /// When each period begins, and the shortest wait in it.
    periods: Vec<(i64, i64)>,
}

impl Drift {
    /// Of clocks that were matched at about `origin`.
    pub fn since(origin: i64) -> Self {
        Self { origin, periods: Vec::new() }
    }

    /// Takes kernels in the order of their starts.
    pub fn observe(&mut self, submitted: i64, start: i64) {
        let wait = start.saturating_sub(submitted);
        let is_corrupt = wait < 0 && wait < -self.limit(start);
        match self.periods.last_mut() {
            _ if is_corrupt => {}
            Some((from, shortest)) if start - *from < PERIOD_NS => *shortest = wait.min(*shortest),
            _ => self.periods.push((start, wait)),
        }
    }

    /// Lets each period learn from the others, since a busy device shows nothing but its backlog.
    pub fn settle(&mut self) {
        for _direction in 0..2 {
            for next in 1..self.periods.len() {
                let ((from, known), (to, own)) = (self.periods[next - 1], self.periods[next]);
                self.periods[next].1 = own.min(known.saturating_add((to - from).abs() / NS_PER_DRIFT_NS));
            }
            self.periods.reverse();
        }
    }

    /// A gap before some work, by the host's clock.
    pub fn on_host(&self, gap: &Interval) -> Interval {
        let begun = self.periods.partition_point(|&(from, _)| from <= gap.end);
        let wait = self.periods[..begun].last().map_or(0, |&(_, wait)| wait);
        let ahead = (wait - wait.clamp(0, PROMPT_NS)).min(self.limit(gap.end));
        gap.start - ahead..gap.end - ahead
    }

    fn limit(&self, time: i64) -> i64 {
        MAX_INITIAL_NS + time.saturating_sub(self.origin).max(0) / NS_PER_DRIFT_NS
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const S: i64 = 1_000_000_000;

    /// How far the device is judged to be ahead at each kernel, given its start and its wait.
    fn judged<const N: usize>(kernels: [(i64, i64); N]) -> [i64; N] {
        let mut drift = Drift::since(0);
        kernels.iter().for_each(|(start, wait)| drift.observe(start - wait, *start));
        drift.settle();
        kernels.map(|(start, _)| start - drift.on_host(&(0..start)).end)
    }

    #[test]
    fn the_shortest_waits_give_the_error() {
        assert_eq!(judged([(0, 12_000), (20 * S, 520_000), (20 * S + 5, 9_000_000)]), [0, 500_000, 500_000]);
        assert_eq!(judged([(0, -40_000), (5, 10_000)]), [-40_000, -40_000]);
    }

    #[test]
    fn a_backlog_or_a_corrupt_time_is_no_drift() {
        assert_eq!(judged([(9 * S, S), (10 * S, 20_000), (12 * S, S)]), [50_000, 0, 100_000]);
        assert_eq!(judged([(S, S)]), [150_000]);
        assert_eq!(judged([(0, 12_000), (5, -S)]), [0, 0]);
    }
}
