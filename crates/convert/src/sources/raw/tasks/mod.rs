//! Puts the two sides of the task path together.

mod batches;
mod join;

use npulake_schemas::Texts;
use rayon::prelude::*;

pub(super) use self::batches::{Flip, Flips};
use super::host::{self, CallTree, Launches};
use super::{Recording, communication, device};
use crate::activity::{Activity, Call, Task, nest_calls};
use crate::output::Output;
use crate::sorting::sort_by_key;

/// Reads what the host called and what the devices ran, and ties each task to its launch.
pub(super) fn reconstruct(recording: &Recording, out: &Output) -> Activity {
    let texts = &out.texts;
    let mut calls = host::read_calls(recording, texts);
    // Nesting the calls takes one core, and so does pairing a device's records.
    let (tree, (tasks, pending)) = rayon::join(|| nested(&mut calls), || device_side(recording, texts));
    let (launches, hccl) = rayon::join(
        || Launches::read(recording, &tree, texts),
        || communication::HostRecords::read(recording, &tree, out),
    );
    drop(tree);
    host::to_unix_time(&mut calls, &recording.host, texts);
    let mut activity = Activity { calls, tasks, ..Activity::default() };
    let launch_of_task = join::join(&mut activity, &launches, recording, out);
    communication::reconstruct(hccl, &launches.all, &launch_of_task, &mut activity, recording, out);
    drop((launches, launch_of_task));
    for (device, pending) in recording.devices.iter().zip(pending) {
        device::measure_kernels(device, &pending, &mut activity, texts);
    }
    activity
}

fn nested(calls: &mut [Call]) -> CallTree<'_> {
    nest_calls(calls);
    CallTree::new(calls)
}

fn device_side(recording: &Recording, texts: &Texts) -> (Vec<Task>, Vec<device::Pending>) {
    let (per_device, pending): (Vec<_>, _) =
        recording.devices.par_iter().map(|it| device::read_tasks(it, recording, texts)).unzip();
    let merged = per_device.into_par_iter().reduce_with(|mut tasks, more| {
        tasks.extend(more);
        sort_by_key(&mut tasks, &|task| task.start);
        tasks
    });
    (merged.unwrap_or_default(), pending)
}
