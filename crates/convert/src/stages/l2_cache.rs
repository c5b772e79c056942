//! `l2_cache`.

use npulake_format::Chip;
use npulake_format::device::{L2CacheRecord, SocPmu};
use npulake_schemas::L2Cache;

use crate::activity::{Activity, TaskKey};
use crate::diagnostics::LeftOut;
use crate::output::Output;
use crate::sources::raw::{Device, Recording, Turns};

/// Events to add, and events to subtract.
type Sum = (&'static [u32], &'static [u32]);

/// The requests, the hits and the victims.
fn events_of(chip: Chip) -> [Sum; 3] {
    match chip.0 {
        1 => [(&[0x59], &[]), (&[0x5b], &[]), (&[0x5c], &[])],
        2..=4 => [(&[0x78, 0x79], &[]), (&[0x6a], &[]), (&[0x71], &[])],
        15 | 16 => [(&[0x00], &[]), (&[0x00], &[0x81, 0x82, 0x83, 0x74, 0x75]), (&[0x74, 0x75], &[])],
        _ => [(&[0xfb, 0xfc], &[]), (&[0x90, 0x91], &[]), (&[0x9c], &[])],
    }
}

pub(super) fn write(recording: &Recording, activity: &Activity, out: &Output) {
    for device in &recording.devices {
        let records = read(device);
        if records.is_empty() {
            continue;
        }
        let mut turns = Turns::new(device, activity, &out.texts);
        let programmed = device.sample.events("l2CacheTaskProfilingEvents");
        let row = |(key, counters): (TaskKey, [u64; 8])| {
            let count = |event: &u32| i64::try_from(*counters.get(programmed.iter().position(|it| it == event)?)?).ok();
            let sum = |events: &[u32]| events.iter().try_fold(0i64, |sum, event| sum.checked_add(count(event)?));
            let [requests, hits, victims] = events_of(device.chip).map(|(plus, minus)| Some(sum(plus)? - sum(minus)?));
            let run = turns.take(key);
            let task = run.map(|id| &activity.tasks[id]);
            Some(L2Cache {
                device_id: device.id.into(),
                task_uid: run.map(i64::from),
                stream_id: task.map_or(key, |task| task.key).stream().map(i32::from),
                task_id: key.task()?.into(),
                name: run.and_then(|run| activity.name_of(run)),
                requests,
                hits,
                victims,
            })
        };
        out.extend(records.into_iter().filter_map(row).collect());
    }
}

fn read(device: &Device) -> Vec<(TaskKey, [u64; 8])> {
    let key = |stream: u16, task: u16| TaskKey::new(stream, task.into(), None);
    let stream = device.stream(L2CacheRecord::STREAM);
    let mut records = stream.records(|record: &L2CacheRecord| Some((key(record.stream, record.task), record.counters)));

    let stream = device.stream(SocPmu::STREAM);
    records.extend(stream.records(|record: &SocPmu| {
        let (unit, key) = match device.chip.has_wide_task_ids() {
            true => (record.wide_kind, TaskKey::of_wide_id(u32::from(record.kind) << 16 | u32::from(record.task))),
            false => (record.kind, key(record.stream, record.task)),
        };
        stream.account.leave_out(usize::from(unit != SocPmu::L2_CACHE), LeftOut::UNKNOWN_TYPE);
        (unit == SocPmu::L2_CACHE).then_some((key, record.counters))
    }));
    records
}
