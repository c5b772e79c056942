//! The Overlap Analysis process: `overlap`.

use std::collections::BTreeMap;

use itertools::Itertools;
use npulake_intervals::{Interval, IntervalSet};
use npulake_schemas::OverlapRow;

use crate::activity::Activity;
use crate::output::Output;

#[derive(Default)]
struct Work {
    computing: Vec<Interval>,
    communication: Vec<Interval>,
}

pub(super) fn write(activity: &Activity, out: &Output) {
    let mut devices: BTreeMap<u16, Work> = BTreeMap::new();
    for (_, task, _) in activity.kernels().filter(|(_, _, operator)| !operator.is_communication) {
        devices.entry(task.device).or_default().computing.push(task.start..task.end);
    }

    for op in &activity.comm_ops {
        devices.entry(op.device_id as u16).or_default().communication.push(op.start_ns..op.end_ns);
    }

    let mut lanes = Vec::new();
    for (device, work) in devices {
        let (computing, communication) =
            (IntervalSet::from_iter(work.computing), IntervalSet::from_iter(work.communication));
        // Only work opens the window: a set-up task long before it would count as idle time.
        let free = computing.union(&communication).gaps();
        let exposed = communication.minus(&computing);
        let sets = [
            ("computing", computing),
            ("communication", communication),
            ("exposed_communication", exposed),
            ("free", free),
        ];
        lanes.extend(sets.map(|(category, set)| (device, out.texts.intern(category), set)));
    }

    let positions = (0..lanes.len() as u32)
        .map(|lane| (0..lanes[lane as usize].2.intervals().len() as u32).map(move |index| (lane, index)));
    let interval = |(lane, index): (u32, u32)| &lanes[lane as usize].2.intervals()[index as usize];
    let order: Vec<_> = positions.kmerge_by(|&a, &b| (interval(a).start, a) < (interval(b).start, b)).collect();
    out.write(order.len(), |row| {
        let (device, category, _) = lanes[order[row].0 as usize];
        let Interval { start, end } = *interval(order[row]);
        OverlapRow { device_id: device.into(), category, start_ns: start, end_ns: end, duration_ns: end - start }
    });
}
