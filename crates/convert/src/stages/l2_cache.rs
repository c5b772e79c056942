//! `l2_cache`.

use std::collections::VecDeque;

use foldhash::HashMap;
use npulake_format::Chip;
use npulake_format::device::L2CacheRecord;
use npulake_schemas::L2Cache;

use crate::activity::{Activity, TaskKey};
use crate::output::Output;
use crate::sources::raw::{Device, Recording};

/// The events whose sums are the requests, the hits and the victims.
fn events_of(chip: Chip) -> [&'static [u32]; 3] {
    match chip.0 {
        1 => [&[0x59], &[0x5b], &[0x5c]],
        2..=4 => [&[0x78, 0x79], &[0x6a], &[0x71]],
        _ => [&[0xfb, 0xfc], &[0x90, 0x91], &[0x9c]],
    }
}

pub(super) fn write(recording: &Recording, activity: &Activity, out: &Output) {
    for device in recording.devices.iter().filter(|device| !device.stream(L2CacheRecord::STREAM).is_empty()) {
        out.extend(rows(device, activity));
    }
}

fn rows(device: &Device, activity: &Activity) -> Vec<L2Cache> {
    // A record has no time, so the n-th with an id is taken for the n-th run with it.
    let mut runs: HashMap<TaskKey, VecDeque<_>> = HashMap::default();
    for (id, task, operator) in activity.kernels().filter(|(_, task, _)| task.device == device.id) {
        runs.entry(task.key.whole()).or_default().push_back((id, operator.name));
    }
    let programmed = device.sample.events("l2CacheTaskProfilingEvents");
    let row = |record: L2CacheRecord| {
        let counters = record.counters;
        let count = |event: &u32| i64::try_from(*counters.get(programmed.iter().position(|it| it == event)?)?).ok();
        let sum = |events: &[u32]| events.iter().try_fold(0i64, |sum, event| sum.checked_add(count(event)?));
        let [requests, hits, victims] = events_of(device.chip).map(sum);
        let run = runs.get_mut(&TaskKey::new(record.stream, record.task.into(), None)).and_then(VecDeque::pop_front);
        L2Cache {
            device_id: device.id.into(),
            task_uid: run.map(|(id, _)| id.into()),
            stream_id: Some(record.stream.into()),
            task_id: record.task.into(),
            name: run.and_then(|(_, name)| name),
            requests,
            hits,
            victims,
        }
    };
    device.stream(L2CacheRecord::STREAM).records(|record: &L2CacheRecord| Some(*record)).into_iter().map(row).collect()
}
