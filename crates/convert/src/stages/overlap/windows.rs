//! Cuts a device's time into steps.

use std::cmp::Reverse;
use std::ops::Range;

use foldhash::HashMap;
use itertools::Itertools;
use npulake_intervals::Interval;

use super::timeline::Work;

/// A step's share of a device's time, or that of work outside the steps.
pub(super) struct Window<'a> {
    pub step: Option<u32>,
    pub time: Interval,
    /// What began in it. Never empty.
    pub work: &'a [Work],
}

/// Windows that follow each other without a hole, from the first work to the last. Each ends with its
/// work, or where the next one's begins.
pub(super) fn cut(work: &[Work]) -> Vec<Window<'_>> {
    let (Some(first), Some(last_end)) = (work.first(), work.iter().map(|work| work.end).max()) else {
        return Vec::new();
    };
    let mut start = first.start;
    let window = |(step, positions): (Option<u32>, Range<usize>)| {
        let own_end = work[positions.clone()].iter().map(|work| work.end).max()?;
        let end = work.get(positions.end).map_or(last_end, |next| own_end.min(next.start));
        Some(Window { step, time: std::mem::replace(&mut start, end)..end, work: &work[positions] })
    };
    stretches(work).into_iter().filter_map(window).collect()
}

/// Splits the list into one stretch per step, and stretches (often empty) of what lies between.
///
/// Steps interleave: the next one posts a receive early, or a damaged record is far from its step.
/// So each cut lies between two steps' middles, where it leaves the least work on the wrong side.
fn stretches(work: &[Work]) -> Vec<(Option<u32>, Range<usize>)> {
    let has_step = |work: &Work| work.step.is_some();
    let next_with_step = |from: usize| work[from..].iter().position(has_step).map_or(work.len(), |at| from + at);
    let middles = middles(work);

    let mut from = next_with_step(0);
    let mut stretches = vec![(None, 0..from)];
    for (index, &(middle, step)) in middles.iter().enumerate() {
        let to = match middles.get(index + 1) {
            Some(&(next_middle, next_step)) => middle + best_cut(&work[middle..next_middle], step, next_step),
            None => work.iter().rposition(has_step).map_or(work.len(), |last| last + 1),
        };
        let next = next_with_step(to);
        stretches.extend([(Some(step), from..to), (None, to..next)]);
        from = next;
    }
    stretches
}

/// Each step with the position of its middle work, in that order.
fn middles(work: &[Work]) -> Vec<(usize, u32)> {
    let mut runs: HashMap<u32, Vec<Range<usize>>> = HashMap::default();
    let mut from = 0;
    for run in work.chunk_by(|a, b| a.step == b.step) {
        if let Some(step) = run[0].step {
            runs.entry(step).or_default().push(from..from + run.len());
        }
        from += run.len();
    }
    let middle = |runs: Vec<Range<usize>>| {
        let count: usize = runs.iter().map(Range::len).sum();
        runs.into_iter().flatten().nth(count / 2)
    };
    runs.into_iter().filter_map(|(step, runs)| Some((middle(runs)?, step))).sorted().collect()
}

/// The length of the shortest prefix in which `step` has its greatest lead over `next_step`.
fn best_cut(work: &[Work], step: u32, next_step: u32) -> usize {
    let leads = work.iter().scan(0, |lead, work| {
        *lead += i64::from(work.step == Some(step)) - i64::from(work.step == Some(next_step));
        Some(*lead)
    });
    leads.zip(1..).min_by_key(|&(lead, _)| Reverse(lead)).map_or(0, |(_, length)| length)
}
