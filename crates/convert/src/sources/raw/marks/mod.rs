//! Marks, ranges and the steps that the device marks.

mod device;
mod host;
mod iterations;
mod regroup;
mod steps;

use npulake_format::aicpu::{AicpuRecord, Report};
use npulake_format::device::TsRecord;
use npulake_format::marks::{StepPoint, StepTag, has_range_tag};

use super::device::firmware_records;
use super::{Device, Recording, Stream};
use crate::activity::Activity;
use crate::diagnostics::Account;
use crate::output::Output;
use crate::sorting::sort_by_key;

const HALF_A_SPAN: &str = "of a span with only one end inside the recording";

pub(super) fn read(recording: &Recording, activity: &mut Activity, out: &Output) {
    for device in &recording.devices {
        read_step_trace(device, activity);
    }
    activity.markers = host::read(recording, &out.texts);
}

/// What turns the points of one device into rows.
struct Trace {
    device_id: i32,
    ticks: super::Clock,
    account: Account,
}

impl Trace {
    fn ns(&self, point: &StepPoint) -> i64 {
        self.ticks.ns(point.tick)
    }
}

fn read_step_trace(device: &Device, activity: &mut Activity) {
    let (scheduler, queues) = (device.stream(TsRecord::STREAM), device.stream(AicpuRecord::STREAM));
    let plausible = |point: StepPoint, stream: &Stream| {
        device.checked_ns(device.ticks.ns(point.tick), &stream.account).and(Some(point))
    };
    let point = |record: &TsRecord| plausible(StepPoint::of(record, device.chip, device.id_mode)?, scheduler);
    let mut points = firmware_records(device, point, || {});
    let account = if points.is_empty() { &queues.account } else { &scheduler.account };
    points.extend(queues.records(|record: &AicpuRecord| match record.report()? {
        Report::ModelStep(step) => plausible(step.point(), queues),
        _ => None,
    }));

    let found = points.len();
    sort_by_key(&mut points, &|point| point.tick);
    drop_repeats(&mut points);
    account.skip(found - points.len(), "that the step trace repeats");

    let (mut of_graphs, mut user_steps, mut marks) = (Vec::new(), Vec::new(), Vec::new());
    for point in points {
        match point.meaning() {
            StepTag::UserStep => user_steps.push(point),
            StepTag::Mark | StepTag::RangeEdge => marks.push(point),
            StepTag::Unknown => account.skip(1, "with an unknown step tag"),
            _ => of_graphs.push(point),
        }
    }
    let trace = Trace { device_id: device.id.into(), ticks: device.ticks, account: account.clone() };
    let has_range_tag = device.info.text("cannVersion").is_some_and(has_range_tag);
    activity.device_markers.extend(device::markers(marks, has_range_tag, &trace));
    steps::add(of_graphs, user_steps, &trace, activity);
}

/// Keeps the first of points that say the same. They must be sorted by tick.
fn drop_repeats(points: &mut Vec<StepPoint>) {
    let mut at_this_tick = foldhash::HashSet::default();
    let mut tick = 0;
    points.retain(|point| {
        if std::mem::replace(&mut tick, point.tick) != point.tick {
            at_this_tick.clear();
            // A table that one crowded tick has grown would be slow to clear ever after.
            at_this_tick.shrink_to(4);
        }
        at_this_tick.insert((point.model, point.index, point.stream, point.tag))
    });
}
