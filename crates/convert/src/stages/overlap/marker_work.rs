//! `marker_work`.

use foldhash::HashMap;
use itertools::Itertools;
use npulake_schemas::{Marker, MarkerWork};

use super::timeline::{Timeline, Work};
use crate::activity::Activity;

pub(super) fn rows(activity: &Activity, timelines: &[Timeline]) -> Vec<MarkerWork> {
    let ranges: Vec<&Marker> = activity.markers.iter().filter(|marker| marker.duration_ns > 0).collect();
    if ranges.is_empty() {
        return Vec::new();
    }
    let on_streams = activity.device_markers.iter();
    let on_streams: HashMap<_, _> = on_streams.filter_map(|marker| Some((marker.marker_id?, marker))).collect();
    let devices: Vec<_> = timelines.iter().map(|timeline| Totals::new(activity, timeline)).collect();

    let mut rows = Vec::new();
    for range in ranges {
        let on_stream = range.marker_id.and_then(|id| on_streams.get(&id));
        let mut work: Vec<_> = devices.iter().filter_map(|totals| totals.asked_in(range)).collect();
        let stream_device = on_stream.map(|marker| marker.device_id);
        if work.is_empty() || stream_device.is_some() && work.iter().all(|row| row.device_id != stream_device) {
            work.push(MarkerWork { device_id: stream_device, ..MarkerWork::default() });
        }
        rows.extend(work.into_iter().map(|row| MarkerWork {
            marker_id: range.marker_id,
            name: range.name,
            domain: range.domain,
            start_ns: range.start_ns,
            duration_ns: range.duration_ns,
            stream_ns: on_stream.filter(|_| row.device_id == stream_device).map(|marker| marker.duration_ns),
            ..row
        }));
    }
    rows
}

/// Running totals of a device's work, in the order in which the host asked for it.
struct Totals {
    device: u16,
    asked: Vec<i64>,
    /// Kernels, their time, and communication time: before each work, and after the last.
    before: Vec<[i64; 3]>,
}

impl Totals {
    fn new(activity: &Activity, timeline: &Timeline) -> Self {
        let asked = |work: &Work| match work.origin().call(activity) {
            Some(call) => Some(work.origin().enqueue(activity).map_or(call.start, |enqueue| enqueue.start)),
            None => work.origin().submitted(activity),
        };
        let work = timeline.work.iter().filter_map(|work| Some((asked(work)?, work)));
        let mut totals = Self { device: timeline.device, asked: Vec::new(), before: vec![[0; 3]] };
        let mut sums = [0i64; 3];
        for (asked, work) in work.sorted_by_key(|&(asked, _)| asked) {
            let own = if work.kind.is_kernel() { [1, work.end - work.start, 0] } else { [0, 0, work.end - work.start] };
            sums = std::array::from_fn(|index| sums[index].saturating_add(own[index]));
            totals.asked.push(asked);
            totals.before.push(sums);
        }
        totals
    }

    fn asked_in(&self, range: &Marker) -> Option<MarkerWork> {
        let [from, to] = [range.start_ns, range.end_ns].map(|time| self.asked.partition_point(|&asked| asked < time));
        let [kernel_count, kernel_ns, comm_op_ns] =
            std::array::from_fn(|index| self.before[to][index] - self.before[from][index]);
        let device_id = Some(self.device.into());
        (from < to).then(|| MarkerWork { device_id, kernel_count, kernel_ns, comm_op_ns, ..MarkerWork::default() })
    }
}
