//! One stage per process type, and the registry of them.

mod api_calls;
mod core_frequency;
mod devices;
mod kernels;
mod l2_cache;
mod overlap;
mod tasks;

use rayon::prelude::*;

use self::Stage::{Activity, Device, Raw};
use crate::activity;
use crate::output::Output;
use crate::sources::{Profile, raw};

/// Every stage. They run in parallel; the largest come first, so that they do not finish last.
const STAGES: &[Stage] = &[
    Activity(api_calls::write),
    Activity(kernels::write),
    Activity(tasks::write),
    Activity(overlap::write),
    Device(devices::write),
    Device(core_frequency::write),
    Raw(l2_cache::write),
];

/// A stage, by what it reads.
enum Stage {
    /// Calls and tasks, from any kind of input.
    Activity(fn(&activity::Activity, &Output)),
    /// The raw streams of one device. It runs for each device in turn.
    Device(fn(&raw::Device, &Output)),
    /// Any raw stream, and the tasks that its records refer to.
    Raw(fn(&raw::Recording, &activity::Activity, &Output)),
}

pub(crate) fn run(profile: &Profile, out: &Output) {
    STAGES.par_iter().with_max_len(1).for_each(|stage| match (stage, &profile.recording) {
        (Activity(write), _) => write(&profile.activity, out),
        (Device(write), Some(recording)) => recording.devices.iter().for_each(|device| write(device, out)),
        (Raw(write), Some(recording)) => write(recording, &profile.activity, out),
        (_, None) => {}
    });
}
