//! `api_totals` and `kernel_totals`.

use std::hash::Hash;

use npulake_format::host::Level;
use npulake_schemas::{ApiTotal, KernelTotal};

use crate::activity::Activity;
use crate::grouping::Groups;
use crate::output::Output;

pub(super) fn write_calls(activity: &Activity, out: &Output) {
    let calls = activity.calls.iter().filter(|call| !call.is_early);
    let totals = by_key(calls.map(|call| ((call.level, call.name), call.end - call.start)));
    out.write(totals.len(), |row| {
        let ((Level(level), name), total @ Total { count, total_ns, min_ns, max_ns, .. }) = totals[row];
        let level = out.texts.intern(&Level::NAMES.or_number(level.into()));
        ApiTotal { level, name, count, total_ns, min_ns, max_ns, stddev_ns: total.stddev_ns() }
    });
}

pub(super) fn write_kernels(activity: &Activity, out: &Output) {
    let runs = activity
        .kernels()
        .map(|(_, task, it)| ((task.device, it.name, it.op_type, it.core_type), task.end - task.start));
    let totals = by_key(runs);
    out.write(totals.len(), |row| {
        let ((device, name, op_type, core_type), Total { count, total_ns, min_ns, max_ns, .. }) = totals[row];
        KernelTotal { device_id: device.into(), name, op_type, core_type, count, total_ns, min_ns, max_ns }
    });
}

#[derive(Debug, Clone, Copy)]
struct Total {
    count: i64,
    total_ns: i64,
    min_ns: i64,
    max_ns: i64,
    first_ns: i64,
    /// Of the differences from the first, which lose no precision as the durations' own would.
    squares: f64,
}

impl Total {
    fn stddev_ns(self) -> f64 {
        let count = self.count as f64;
        let shift = self.total_ns as f64 / count - self.first_ns as f64;
        (self.squares / count - shift * shift).max(0.0).sqrt()
    }
}

/// The totals of durations, in the order in which their keys first appear.
fn by_key<K: Copy + Hash + Eq>(durations: impl Iterator<Item = (K, i64)>) -> Vec<(K, Total)> {
    let mut totals = Groups::new();
    for (key, ns) in durations {
        let empty = || Total { count: 0, total_ns: 0, min_ns: ns, max_ns: ns, first_ns: ns, squares: 0.0 };
        let (_, total) = totals.entry(key, || (key, empty()));
        total.count += 1;
        total.total_ns = total.total_ns.saturating_add(ns);
        (total.min_ns, total.max_ns) = (total.min_ns.min(ns), total.max_ns.max(ns));
        total.squares += (ns as f64 - total.first_ns as f64).powi(2);
    }
    totals.into_values()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_small_spread_survives_long_durations() {
        let totals = by_key([('b', 1 << 40), ('a', 5), ('b', (1 << 40) + 6)].into_iter());
        let [('b', long), ('a', short)] = totals[..] else { panic!("{totals:?}") };
        assert_eq!((long.count, long.min_ns, long.max_ns, long.stddev_ns()), (2, 1 << 40, (1 << 40) + 6, 3.0));
        assert_eq!((short.total_ns, short.stddev_ns()), (5, 0.0));
    }
}
