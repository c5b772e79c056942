//! The device's side of the task path: when each task ran, and what its counters read.

mod metrics;
mod pairing;
mod pmu;
mod stars;

use npulake_format::Scheduler;
use npulake_format::device::{IdMode, TsRecord};
use npulake_schemas::Texts;

pub(super) use self::metrics::attach_metrics;
pub(super) use self::pmu::read_counters;
use super::tasks::{Flip, Flips};
use super::{Device, Recording};
use crate::activity::Task;

/// A device's tasks, by start, with their batch ids but nothing from the host.
pub(super) fn read_tasks(device: &Device, recording: &Recording, texts: &Texts) -> Vec<Task> {
    let mut tasks = match device.chip.scheduler() {
        Some(Scheduler::Stars) => stars::read_tasks(device, texts),
        _ => return Vec::new(),
    };
    let mut flips = read_flips(device);
    if recording.has_flips {
        for task in tasks.iter_mut().rev() {
            task.batch = flips.batch_going_back(device.id, task.key, task.start);
        }
    }
    tasks
}

fn read_flips(device: &Device) -> Flips {
    let stream_bits = if device.id_mode == IdMode::Expanded { 0x7FFF } else { 0x7FF };
    let stream = device.stream(TsRecord::STREAM);
    Flips::new(stream.records(|record: &TsRecord| {
        stream.account.skip(usize::from(record.flip().is_none()), "of a type that is not decoded");
        let flip = record.flip()?;
        Some(Flip {
            device: device.id,
            stream: flip.stream & stream_bits,
            time: device.ticks.ns(flip.header.tick),
            number: flip.number,
            task: flip.task,
        })
    }))
}
