//! Corrupt times that look possible in their own record, and that only the other records give away.
//!
//! One such time would stretch a step, a total or the whole capture. By the time that it shows, much
//! has been derived from it. So the sources read the capture again, and refuse it like any impossible time.

use std::sync::Arc;

use itertools::Itertools;
use rayon::prelude::*;

use crate::about::About;
use crate::activity::{Activity, Task};
use crate::diagnostics::{Account, LeftOut};
use crate::output::Output;
use crate::sources::Profile;

const SECOND_NS: i64 = 1_000_000_000;
/// How far a lone record may lie from all others, outside the time that the capture says it recorded.
const MAX_GAP_OUTSIDE_NS: i64 = 2 * SECOND_NS;
/// The same if it does not say. A collective can hang for HCCL's timeout of 1836 s.
const MAX_GAP_NS: i64 = 2400 * SECOND_NS;
/// A long capture may pause for longer: for this many times the time that holds most of its records.
const MAX_GAP_IN_LENGTHS: i64 = 10;
/// How much later than it was stamped a record may be written.
const MAX_DISORDER_NS: u64 = 10 * SECOND_NS as u64;
/// A record has a start and an end. More times that lie together bear each other out.
const TIMES_OF_A_RECORD: usize = 2;

/// The times that no record of a capture can have. There are none in a healthy one.
#[derive(Debug, Clone, Default)]
pub(crate) struct Strays(Option<Arc<[i64]>>);

impl Strays {
    /// Searches what the sources have read. `stated` is what the capture's metadata says.
    pub fn among(profile: &Profile, stated: &About, out: &Output) -> Self {
        let each_time = |visit: &mut dyn FnMut(i64)| {
            // Those of a log are its records' extremes.
            let found = [(profile.about.start_ns, stated.start_ns), (profile.about.end_ns, stated.end_ns)];
            found.into_iter().filter(|(found, stated)| found != stated).filter_map(|it| it.0).for_each(&mut *visit);
            out.each_collected_time(visit);
        };
        let (mut first, mut last) = (i64::MAX, i64::MIN);
        let mut widen = |time: i64| (first, last) = (first.min(time), last.max(time));
        each_time(&mut widen);
        let activity = &profile.activity;
        let ((), mut strays) =
            rayon::join(|| each_time_of(activity, stated, widen), || ends_of_impossible_kernels(activity));

        let may_stray = |outside_ns: Option<i64>| {
            outside_ns.map_or(last.saturating_sub(first) > MAX_GAP_NS, |ns| ns > MAX_GAP_OUTSIDE_NS)
        };
        if may_stray(stated.start_ns.map(|start| start.saturating_sub(first)))
            || may_stray(stated.end_ns.map(|end| last.saturating_sub(end)))
        {
            let mut times = Vec::new();
            each_time(&mut |time| times.push(time));
            each_time_of(activity, stated, |time| times.push(time));
            strays.extend(lone(times, stated.start_ns, stated.end_ns));
        }
        Self((!strays.is_empty()).then(|| strays.into_iter().sorted().collect()))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    #[inline]
    pub fn contains(&self, time_ns: i64) -> bool {
        self.0.as_ref().is_some_and(|times| times.binary_search(&time_ns).is_ok())
    }
}

fn each_time_of(activity: &Activity, stated: &About, mut visit: impl FnMut(i64)) {
    macro_rules! visit {
        ($($list:expr => $($time:ident),+;)+) => {$(
            for item in $list {
                $(visit(item.$time);)+
            }
        )+};
    }
    visit! {
        // A graph may have been loaded at any time before the recording.
        activity.calls.iter().filter(|call| stated.start_ns.is_none_or(|start| call.end >= start)) => start, end;
        &activity.tasks => start, end;
        &activity.torch_ops => start, end;
        &activity.python_calls => start, end;
        &activity.comm_ops => start_ns, end_ns;
        &activity.steps => start_ns, end_ns;
        &activity.iterations => start_ns, end_ns;
        &activity.markers => start_ns, end_ns;
        &activity.device_markers => start_ns, end_ns;
        &activity.memory_events => time_ns;
        &activity.memory_recycles => time_ns;
    }
    activity
        .tasks
        .iter()
        .filter(|task| task.model.is_none())
        .filter_map(|task| task.submitted)
        .for_each(|it| visit(it.get()));
}

/// The earliest and the latest times, as long as they are single records' and far from the rest.
fn lone(mut times: Vec<i64>, start: Option<i64>, end: Option<i64>) -> Vec<i64> {
    times.par_sort_unstable();
    times.dedup();
    let fringe = (times.len() / 10).max(TIMES_OF_A_RECORD);
    let Some([first, .., last]) = times.get(fringe..times.len().saturating_sub(fringe)) else { return Vec::new() };
    let max_gap = last.saturating_sub(*first).saturating_mul(MAX_GAP_IN_LENGTHS).max(MAX_GAP_NS);
    // `outwards` is 1 for the latest, and -1 for the earliest.
    let peel = |mut times: Vec<i64>, stated: Option<i64>, outwards: i64| {
        let beyond = |time: i64, inner: i64| time.saturating_sub(inner).saturating_mul(outwards);
        let is_far = |time, next| match stated {
            Some(stated) => beyond(time, next).min(beyond(time, stated)) > MAX_GAP_OUTSIDE_NS,
            None => beyond(time, next) > max_gap,
        };
        let mut count = 0;
        while let Some(at) = times[count..].windows(2).take(TIMES_OF_A_RECORD).position(|it| is_far(it[0], it[1])) {
            count += at + 1;
        }
        times.truncate(count);
        times
    };
    let latest = times.iter().rev().take(fringe + 1).copied().collect();
    [peel(times[..=fringe].into(), start, -1), peel(latest, end, 1)].concat()
}

/// A stream runs its kernels one by one. If one spans several later ones, one of its times is corrupt.
fn ends_of_impossible_kernels(activity: &Activity) -> Vec<i64> {
    /// A shorter kernel does little harm, and is not worth the look.
    const MIN_NS: i64 = 10_000_000;
    /// Enough to rule out that it is the others whose times are wrong.
    const WITNESSES: usize = 4;
    const MAX_TASKS_SEARCHED: usize = 4096;

    let long = activity.kernels().filter(|(_, kernel, operator)| {
        kernel.end - kernel.start >= MIN_NS && kernel.key.stream().is_some() && !operator.is_communication
    });
    let impossible = long.filter(|(id, kernel, _)| {
        let follows = |task: &&Task| {
            (task.device, task.key.stream()) == (kernel.device, kernel.key.stream())
                && task.key.task() != kernel.key.task()
                && task.operator.is_some()
        };
        let later = activity.tasks[id.index() + 1..].iter().take(MAX_TASKS_SEARCHED);
        later.take_while(|task| task.start < kernel.end).filter(follows).nth(WITNESSES - 1).is_some()
    });
    impossible.map(|(_, kernel, _)| kernel.end).collect()
}

/// Stands for an impossible time, until it is mended.
pub(crate) const NO_TIME: i64 = -1;

/// Takes the time from each record that is far from both of its neighbours, in a file that is written as
/// things happen. `in_order` says whether two records are known to be.
pub(crate) fn forget_disordered_times<T>(
    records: &mut [T],
    time: impl Fn(&mut T) -> &mut i64,
    in_order: impl Fn(&T, &T) -> bool,
) {
    for index in 2..records.len() {
        let [before, record, after] = &mut records[index - 2..=index] else { continue };
        let (first, last) = (*time(before).min(time(after)), *time(before).max(time(after)));
        let is_far = time(record).abs_diff((*time(record)).clamp(first, last)) > MAX_DISORDER_NS;
        if is_far && first != NO_TIME && in_order(before, record) && in_order(record, after) {
            *time(record) = NO_TIME;
        }
    }
}

/// Gives each record whose time is not sound that of the one before it. This is for records that are
/// replayed in their order, where leaving one out would put all later ones wrong.
pub(crate) fn mend_times<T>(
    records: &mut Vec<T>,
    time: impl Fn(&mut T) -> &mut i64,
    is_sound: impl Fn(i64) -> bool,
    account: &Account,
) {
    let Some(mut before) = records.iter_mut().map(|record| *time(record)).find(|&time| is_sound(time)) else {
        return account.leave_out(records.drain(..).len(), LeftOut::IMPOSSIBLE_TIME);
    };
    let mut mended = 0;
    for time in records.iter_mut().map(time) {
        if is_sound(*time) {
            before = *time;
        } else {
            (*time, mended) = (before, mended + 1);
        }
    }
    if mended > 0 {
        account.damage(format!("impossible times are replaced by the record before's: {mended}"));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const DAY_NS: i64 = 86_400 * SECOND_NS;

    fn lone_among(more: &[i64], stated: Option<(i64, i64)>) -> Vec<i64> {
        let (start, end) = stated.unzip();
        lone((0..100).chain(more.iter().copied()).collect(), start, end)
    }

    #[test]
    fn single_records_stray_but_more_bear_each_other_out() {
        let strays = [-DAY_NS, i64::MAX, DAY_NS + 1, DAY_NS];
        assert_eq!(lone_among(&strays, None), strays);
        assert_eq!(lone_among(&[DAY_NS, DAY_NS + 1, DAY_NS + 2], None), [0; 0]);
    }

    #[test]
    fn a_stated_window_is_believed_and_narrows_the_gap() {
        let later = [-3 * SECOND_NS, DAY_NS];
        assert_eq!(lone_among(&later, None), [DAY_NS]);
        assert_eq!(lone_among(&later, Some((0, DAY_NS))), [-3 * SECOND_NS]);
    }

    #[test]
    fn a_few_records_or_sparse_ones_prove_nothing() {
        assert_eq!(lone(vec![0, 1, 2, 3, DAY_NS], None, None), [0; 0]);
        assert_eq!(lone((0..20).map(|day| day * day * DAY_NS).collect(), None, None), [0; 0]);
    }
}
