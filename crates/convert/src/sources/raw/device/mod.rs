//! The device's side of the task path: when each task ran, and what its counters read.

mod counters;
mod firmware;
mod hwts;
mod keys;
mod metrics;
mod pairing;
mod pmu;
mod runs;
mod stars;
mod tilings;

use npulake_format::device::{HwtsLog, HwtsPmu, StarsLog, StarsPmu, TsRecord};
use npulake_format::{Chip, Scheduler};
use npulake_schemas::Texts;

pub(crate) use self::counters::Counters;
pub(super) use self::firmware::firmware_records;
use self::firmware::{Firmware, Tiling};
pub(crate) use self::runs::{Located, Runs, Turns};
use super::{Device, Recording};
use crate::activity::{Activity, Task};
use crate::sorting::sort_by_key;

/// What a device says of its kernels beside their times, kept until the host has named them.
pub(super) struct Pending(Vec<Tiling>);

/// A device's tasks, by start, with their batch ids but nothing from the host.
pub(super) fn read_tasks(device: &Device, recording: &Recording, texts: &Texts) -> (Vec<Task>, Pending) {
    let firmware = Firmware::read(device);
    let mut tasks = match device.chip.scheduler() {
        Some(Scheduler::Software) => firmware::read_310_tasks(device, texts),
        Some(Scheduler::Hwts) => hwts::read_tasks(device, HwtsLog::STREAM, texts),
        Some(Scheduler::Stars) => stars::read_tasks(device, texts),
        Some(Scheduler::StarsV6) => stars::read_wide_tasks(device, &recording.host, texts),
        None => Vec::new(),
    };
    add_unlogged(&mut tasks, hwts::read_tasks(device, HwtsLog::VECTOR_STREAM, texts), device);
    add_unlogged(&mut tasks, firmware.tasks(texts), device);
    if recording.has_flips {
        let mut flips = firmware.flips();
        for task in tasks.iter_mut().rev() {
            task.batch = flips.batch_going_back(device.id, task.key, task.start);
        }
    }
    (tasks, Pending(firmware.tilings(recording.has_flips)))
}

/// Gives a device's kernels their block counts and their metrics.
pub(super) fn measure_kernels(device: &Device, pending: &Pending, activity: &mut Activity, texts: &Texts) {
    tilings::apply(device, &pending.0, activity);
    let readings = pmu::read_counters(device, activity, texts);
    metrics::attach_metrics(device, &readings, activity, texts);
}

/// The stem of the stream that has most of a chip's tasks.
pub(super) fn task_log(chip: Chip) -> &'static str {
    match chip.scheduler() {
        Some(Scheduler::Software) => TsRecord::STREAM,
        Some(Scheduler::Hwts) => HwtsLog::STREAM,
        _ => StarsLog::STREAM,
    }
}

/// The stem of the stream that has most of a chip's performance counters.
fn pmu_stream(chip: Chip) -> &'static str {
    match chip.scheduler() {
        Some(Scheduler::Software) => TsRecord::STREAM,
        Some(Scheduler::Hwts) => HwtsPmu::STREAM,
        _ => StarsPmu::STREAM,
    }
}

/// Adds the tasks of a second log, but for those that the first has too.
fn add_unlogged(tasks: &mut Vec<Task>, mut more: Vec<Task>, device: &Device) {
    if !more.is_empty() {
        let logged = Runs::new(device, tasks);
        more.retain(|task| logged.find(task.key, task.start..=task.end).is_none());
        tasks.extend(more);
        sort_by_key(tasks, &|task| task.start);
    }
}
