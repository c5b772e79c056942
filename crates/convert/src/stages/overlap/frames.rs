//! The host's long calls of every layer, as one stack per thread.

use std::cmp::Reverse;

use foldhash::HashMap;
use npulake_intervals::{Interval, IntervalSet, clip, length};
use npulake_schemas::{Text, Texts};

use super::gaps::MIN_GAP_NS;
use crate::activity::{Activity, Id, OpKind, PythonCall, PythonKind, span};

/// A shorter call cannot fill half of the longest of a gap's three phases.
const MIN_FRAME_NS: i64 = MIN_GAP_NS / 6;

/// Parts of the names of calls and ranges that fetch a batch, in lower case.
const DATA_LOADING: [&str; 5] = ["dataloader", "data_loader", "utils/data/", ": __next__", ": get_batch"];

/// Parts of the names of CANN calls that wait for the device, in lower case.
const SYNCHRONIZATION: [&str; 2] = ["synchronize", "memcopysync"];

#[derive(Debug, Clone, Copy)]
pub(super) struct Frame {
    pub start: i64,
    pub end: i64,
    pub thread: u32,
    pub name: Text,
    pub layer: Layer,
    pub purpose: Purpose,
}

/// From the outside in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Layer {
    /// A range that the program named. It says nothing of what ran inside.
    Range,
    Python(Id<PythonCall>),
    /// A C function or a module, called from Python.
    Builtin,
    Framework,
    Cann,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Purpose {
    DataLoading,
    Synchronization,
    Other,
}

impl Frame {
    /// Those that reach into `times`, by start, the outer first.
    pub fn during(times: &IntervalSet, activity: &Activity, texts: &Texts) -> Vec<Self> {
        let mut frames = Vec::new();
        let mut purposes = HashMap::default();
        let mut add = |time: Interval, thread, name, layer: &dyn Fn() -> Layer| {
            if length(&time) >= MIN_FRAME_NS && times.within(&time).next().is_some() {
                let purpose = *purposes.entry(name).or_insert_with(|| Purpose::of(&texts[name]));
                frames.push(Self { start: time.start, end: time.end, thread, name, layer: layer(), purpose });
            }
        };
        for call in &activity.calls {
            add(call.start..call.end, call.thread, call.name, &|| Layer::Cann);
        }
        for op in &activity.torch_ops {
            // PyTorch's own ranges have names like `ProfilerStep#3` and `Optimizer.step#Adam.step`.
            let is_operator = || op.kind != OpKind::Operator || names_operator(&texts[op.name]);
            add(op.start..op.end, op.thread, op.name, &|| if is_operator() { Layer::Framework } else { Layer::Range });
        }
        for (id, call) in Id::enumerate(&activity.python_calls) {
            let layer = match call.kind {
                PythonKind::Python => Layer::Python(id),
                PythonKind::Module | PythonKind::C => Layer::Builtin,
                PythonKind::GarbageCollection => continue,
            };
            add(call.start..call.end, call.thread, call.name, &|| layer);
        }
        // Other markers are left out: they need not nest, and would hide the calls that they straddle.
        for marker in activity.markers.iter().filter(|marker| Purpose::of(&texts[marker.name]) == Purpose::DataLoading)
        {
            add(marker.start_ns..marker.end_ns, marker.thread_id.unwrap_or(0) as u32, marker.name, &|| Layer::Range);
        }
        frames.sort_by_key(|frame| (frame.start, Reverse(frame.end), frame.layer));
        frames
    }

    pub fn fills_half_of(&self, time: &Interval) -> bool {
        is_half_of(length(&clip(&(self.start..self.end), time)), time)
    }
}

pub(super) fn is_half_of(part_ns: i64, time: &Interval) -> bool {
    part_ns >= length(time) / 2
}

fn names_operator(name: &str) -> bool {
    name.contains("::") || name.contains("Backward") || name.starts_with("acl")
}

impl Purpose {
    fn of(name: &str) -> Self {
        let name = name.to_ascii_lowercase();
        let has = |parts: &[&str]| parts.iter().any(|part| name.contains(part));
        match () {
            () if has(&DATA_LOADING) => Self::DataLoading,
            () if has(&SYNCHRONIZATION) || name == "aclrtmemcpy" => Self::Synchronization,
            () => Self::Other,
        }
    }
}

span!(Frame);
