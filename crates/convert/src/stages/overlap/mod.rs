//! The Overlap Analysis process, and all else that takes a sweep over a device's work: `overlap`,
//! `step_times`, `step_communication`, `comm_arrivals`, `idle_gaps` and `marker_work`.

mod arrivals;
mod causes;
mod communication;
mod drift;
mod frames;
mod gaps;
mod marker_work;
mod step_times;
#[cfg(test)]
mod tests;
mod timeline;
mod windows;

use itertools::Itertools;
use npulake_intervals::Interval;
use npulake_schemas::OverlapRow;

use self::causes::Causes;
use self::frames::Frame;
use self::timeline::Timeline;
use crate::activity::Activity;
use crate::output::Output;
use crate::sorting::merged_order;

pub(super) fn write(activity: &Activity, out: &Output) {
    let timelines = Timeline::all(activity, &out.texts);
    analyse(activity, &timelines, out);
    write_overlap(timelines, out);
}

fn analyse(activity: &Activity, timelines: &[Timeline], out: &Output) {
    let windows = timelines.iter().map(|timeline| windows::cut(&timeline.work)).collect_vec();
    let gaps = timelines.iter().zip(&windows).flat_map(|(timeline, windows)| gaps::gaps(timeline, windows));
    let idle = gaps.filter(|(_, gap)| gap.is_listed()).map(|(_, gap)| Causes::reach(&gap)).collect();
    let frames = Frame::during(&idle, activity, &out.texts);
    let causes = Causes::new(activity, &frames);
    let pairs = arrivals::Pairs::new(activity);
    for (timeline, windows) in timelines.iter().zip(windows) {
        out.extend(step_times::rows(activity, timeline, &windows));
        out.extend(communication::rows(activity, timeline, &windows));
        out.extend(arrivals::rows(activity, timeline, &windows, &pairs, &out.texts));
        out.extend(gaps::rows(activity, timeline, &windows, &causes));
    }
    out.extend(marker_work::rows(activity, timelines));
}

fn write_overlap(timelines: Vec<Timeline>, out: &Output) {
    let mut lanes = Vec::new();
    for Timeline { device, computing, communication, exposed, free, .. } in timelines {
        let sets = [
            ("computing", computing),
            ("communication", communication),
            ("exposed_communication", exposed),
            ("free", free),
        ];
        lanes.extend(sets.map(|(category, set)| (device, out.texts.intern(category), set)));
    }

    let intervals = lanes.iter().map(|(.., set)| set.intervals()).collect_vec();
    let order = merged_order(&intervals, |interval| interval.start);
    out.write(order.len(), |row| {
        let (lane, nth) = order[row];
        let (device, category, _) = lanes[lane as usize];
        let Interval { start, end } = intervals[lane as usize][nth as usize];
        OverlapRow { device_id: device.into(), category, start_ns: start, end_ns: end, duration_ns: end - start }
    });
}
