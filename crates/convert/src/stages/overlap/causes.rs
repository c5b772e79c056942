//! Why a device was idle.
//!
//! The work that ends a gap passes three phases: the program has yet to ask for it, it waits in
//! torch_npu's queue, and it waits on its stream. The longest phase is to blame, and within that, the
//! innermost call that fills half of it. Such a call is open at the phase's middle, so one look-up finds it.

use npulake_intervals::{Interval, IntervalSet, length};
use npulake_schemas::{IdleGap, Text};

use super::frames::{Frame, Layer, Purpose, is_half_of};
use super::gaps::Gap;
use super::timeline::Timeline;
use crate::activity::{Activity, Nesting, OpKind, PythonKind};

/// After a synchronisation the device has nothing queued, and even a prompt host needs up to this
/// long to feed it again. A longer gap has a cause of its own.
const RESTART_NS: i64 = 1_000_000;

/// How far the clocks of host and device may still disagree, with their drift taken out.
const CLOCK_SLACK_NS: i64 = 20_000;

pub(super) struct Causes<'a> {
    activity: &'a Activity,
    frames: Nesting<'a, Frame>,
    collections: IntervalSet,
    /// The thread of the training loop, which the autograd and queue threads wait for.
    main_thread: Option<u32>,
}

/// A cause, and the call that it names.
type Blame = (&'static str, Option<Text>);

impl<'a> Causes<'a> {
    pub fn new(activity: &'a Activity, frames: &'a [Frame]) -> Self {
        let collections = activity.python_calls.iter().filter(|call| call.kind == PythonKind::GarbageCollection);
        let operators = activity.torch_ops.iter().filter(|op| op.kind == OpKind::Operator);
        Self {
            activity,
            frames: Nesting::new(frames, |_| true),
            collections: collections.map(|call| call.start..call.end).collect(),
            main_thread: operators.min_by_key(|op| op.start).map(|op| op.thread),
        }
    }

    /// The time in which the host's calls can explain a gap.
    pub fn reach(gap: &Gap) -> Interval {
        gap.on_host.start - CLOCK_SLACK_NS - 1..gap.on_host.end + 1
    }

    /// The columns of a gap's row that explain it.
    pub fn explain(&self, gap: &Gap, timeline: &Timeline) -> IdleGap {
        let trigger = gap.trigger(self.activity, timeline.device);
        let Some(submitted) = trigger.submitted(self.activity).map(|time| gap.clamp(time)) else {
            return IdleGap { cause: "unknown", ..IdleGap::default() };
        };
        let (call, enqueue) = (trigger.call(self.activity), trigger.enqueue(self.activity));
        let asked = enqueue.map_or(submitted, |enqueue| gap.clamp(enqueue.end).min(submitted));
        let phases = [gap.on_host.start..asked, asked..submitted, submitted..gap.on_host.end];
        let [host_ns, queue_ns, device_ns] = phases.each_ref().map(length);
        let [host, queue, _] = &phases;

        let launching_thread = call.map(|call| call.thread);
        let mut stack = Vec::new();
        let (cause, call) = if host_ns >= queue_ns.max(device_ns) {
            let threads = [enqueue.map(|enqueue| enqueue.thread).or(launching_thread), self.main_thread];
            stack.extend(threads.into_iter().flatten().flat_map(|thread| self.filling(thread, host)));
            self.on_host(host, &stack, threads)
        } else if queue_ns >= device_ns {
            let stack: Vec<_> = launching_thread.into_iter().flat_map(|thread| self.filling(thread, queue)).collect();
            let queued = stack.first().map(|frame| frame.name).or(enqueue.map(|enqueue| enqueue.name));
            in_cann(&stack).unwrap_or(("queue", queued))
        } else {
            self.on_device(&(gap.time.end - device_ns..gap.time.end), gap, timeline)
        };

        let python = stack.iter().find_map(|frame| match frame.layer {
            Layer::Python(id) => Some((frame.name, i64::from(id))),
            _ => None,
        });
        let (python_frame, python_call_id) = python.unzip();
        let [host_ns, queue_ns, device_ns] = [host_ns, queue_ns, device_ns].map(Some);
        IdleGap { cause, call, python_frame, python_call_id, host_ns, queue_ns, device_ns, ..IdleGap::default() }
    }

    /// A thread's calls that fill half of a phase, the innermost first.
    fn filling(&self, thread: u32, phase: &Interval) -> impl Iterator<Item = &'a Frame> {
        let around = self.frames.around(thread, phase.start.midpoint(phase.end));
        around.map(|(_, frame)| frame).filter(|frame| frame.fills_half_of(phase))
    }

    fn on_host(&self, phase: &Interval, stack: &[&Frame], threads: [Option<u32>; 2]) -> Blame {
        // Code says more than a range around it, such as the one that PyTorch gives each step and batch.
        let is_range = |frame: &&&Frame| frame.layer == Layer::Range;
        let innermost = stack.iter().min_by_key(is_range);
        let name = innermost.map(|frame| frame.name);
        if is_half_of(self.collections.length_within(phase), phase) {
            return ("garbage_collection", name);
        }
        let loaders = stack.iter().filter(|frame| frame.purpose == Purpose::DataLoading);
        if let Some(loader) = loaders.min_by_key(is_range) {
            return ("data_loading", Some(loader.name));
        }
        if let Some(blame) = in_cann(stack) {
            return blame;
        }
        if let Some(wait) = threads.into_iter().flatten().find_map(|thread| self.wait_before(thread, phase)) {
            return ("synchronization", Some(wait.name));
        }
        match innermost.map(|frame| frame.layer) {
            Some(Layer::Framework) => ("framework", name),
            // Outside all of its operators, a PyTorch program is in Python.
            _ if self.main_thread.is_some() || !stack.is_empty() => ("python", name),
            _ => ("host", None),
        }
    }

    /// The synchronisation that let the device run dry, if the host was prompt after it.
    fn wait_before(&self, thread: u32, phase: &Interval) -> Option<&'a Frame> {
        let around = [phase.start, phase.start - CLOCK_SLACK_NS].map(|time| self.frames.around(thread, time));
        let waits = around.into_iter().flatten().map(|(_, frame)| frame);
        let wait = waits.filter(|frame| frame.layer == Layer::Cann && frame.purpose == Purpose::Synchronization).last();
        wait.filter(|_| length(phase) <= RESTART_NS)
    }

    fn on_device(&self, phase: &Interval, gap: &Gap, timeline: &Timeline) -> Blame {
        let tasks = gap.tasks(self.activity, timeline.device).map(|(_, task)| task);
        let long = tasks.filter(|task| !task.is_parent && is_half_of(task.end - task.start, phase));
        // The shortest of them, since the longer ones are likely to be waiting for it.
        let task = long.min_by_key(|task| task.end - task.start);
        let cause = if is_half_of(timeline.copies.length_within(phase), phase) { "copy" } else { "device" };
        (cause, task.and_then(|task| task.runtime_type.or(task.hardware_type)))
    }
}

/// Names the outermost CANN call, which is the one that the program made.
fn in_cann(stack: &[&Frame]) -> Option<Blame> {
    let call = stack.iter().rfind(|frame| frame.layer == Layer::Cann)?;
    Some((if call.purpose == Purpose::Synchronization { "synchronization" } else { "cann" }, Some(call.name)))
}
