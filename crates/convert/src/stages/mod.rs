//! One stage per process type, and the registry of them.

mod aicpu;
mod api_calls;
mod biu_perf;
mod block_details;
mod ccu;
mod communication;
mod core_samples;
mod devices;
mod dpu_tasks;
mod fused_operators;
mod fusion_tasks;
mod host_usage;
mod kernel_metrics;
mod kernels;
mod l2_cache;
mod markers;
mod memory_events;
mod models;
mod overlap;
mod python_calls;
mod samplers;
mod static_memory;
mod step_marks;
mod steps;
mod tasks;
mod torch_ops;
mod totals;

use rayon::prelude::*;

use self::Stage::{Activity, Device, Raw, Streams};
use crate::activity;
use crate::output::Output;
use crate::sources::{Profile, raw};

/// Every stage. They run in parallel; the longest come first, so that they do not finish last.
const STAGES: &[Stage] = &[
    Activity(overlap::write),
    Activity(api_calls::write),
    Activity(kernels::write),
    Activity(tasks::write),
    Activity(totals::write_calls),
    Activity(totals::write_kernels),
    Activity(communication::write),
    Activity(markers::write),
    Activity(steps::write),
    Activity(step_marks::write),
    Activity(memory_events::write),
    Activity(torch_ops::write),
    Activity(python_calls::write),
    Streams(host_usage::cpu::write),
    Streams(host_usage::memory::write),
    Streams(host_usage::disk::write),
    Streams(host_usage::network::write),
    Streams(host_usage::os_runtime::write),
    Streams(biu_perf::trace::write),
    Streams(biu_perf::samples::write),
    Streams(ccu::write),
    Streams(dpu_tasks::write),
    Streams(static_memory::write),
    Raw(fused_operators::write),
    Streams(models::write),
    Activity(kernel_metrics::write),
    Raw(aicpu::write),
    Raw(fusion_tasks::write),
    Raw(block_details::write),
    Device(core_samples::write),
    Device(devices::write),
    Streams(samplers::stars::write),
    Device(samplers::power::write),
    Device(samplers::hbm::write),
    Device(samplers::ddr::write),
    Device(samplers::llc::write),
    Device(samplers::memory_use::write_totals),
    Device(samplers::memory_use::write_modules),
    Device(samplers::hccs::write),
    Device(samplers::pcie::write),
    Device(samplers::network::write),
    Device(samplers::ub::write),
    Raw(l2_cache::write),
];

/// A stage, by what it reads.
enum Stage {
    /// Calls and tasks, from any kind of input.
    Activity(fn(&activity::Activity, &Output)),
    /// The raw streams of one device. It runs for each device in turn.
    Device(fn(&raw::Device, &Output)),
    /// Any raw stream.
    Streams(fn(&raw::Recording, &Output)),
    /// Any raw stream, and the tasks that its records refer to.
    Raw(fn(&raw::Recording, &activity::Activity, &Output)),
}

pub(crate) fn run(profile: &Profile, out: &Output) {
    STAGES.par_iter().with_max_len(1).for_each(|stage| match (stage, &profile.recording) {
        (Activity(write), _) => write(&profile.activity, out),
        (Device(write), Some(recording)) => recording.devices.iter().for_each(|device| write(device, out)),
        (Streams(write), Some(recording)) => write(recording, out),
        (Raw(write), Some(recording)) => write(recording, &profile.activity, out),
        (_, None) => {}
    });
}
