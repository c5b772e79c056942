//! Chooses a capture's steps, and finds the step of an instant.

use std::collections::BTreeMap;
use std::mem;

use itertools::Itertools;
use npulake_format::torch::STEP_PREFIX;
use npulake_schemas::{Iteration, Step, Texts};

use super::StepRule;
use crate::activity::{Activity, OpKind};
use crate::output::Output;

/// What the sources call the steps that they find, the best first.
const SOURCES: [&str; 2] = ["profiler_step", "user_step"];
/// Each device gets a copy of the host's steps. A host has up to 16.
const MAX_DEVICES: usize = 64;

/// Steps of one kind, for each device by start.
pub(super) struct Steps {
    devices: BTreeMap<Option<i32>, Vec<Step>>,
}

impl Steps {
    /// The steps that a rule gives, or else the best that the sources found.
    pub fn choose(activity: &mut Activity, rule: Option<&StepRule>, out: &Output) -> Self {
        let mut found = mem::take(&mut activity.steps);
        if let Some(rule) = rule {
            found = rule.steps(activity, &out.texts);
            forget_steps(activity);
            if found.is_empty() {
                out.ledger.open("--steps-from", 0).remark("matches nothing, so the capture has no steps");
            }
        } else if let ranges @ [_, ..] = &profiler_steps(activity, &out.texts)[..] {
            found = ranges.into();
        } else if let Some(best) = SOURCES.into_iter().find(|&source| found.iter().any(|step| step.source == source)) {
            found.retain(|step| step.source == best);
        } else {
            found = graph_steps(&activity.iterations);
        }

        found.retain(|step| u32::try_from(step.step_id).is_ok() && step.start_ns <= step.end_ns);
        if found.iter().any(|step| step.device_id.is_none()) {
            let mut devices = activity.devices();
            if let Some(&first_without) = devices.iter().nth(MAX_DEVICES) {
                let count = devices.split_off(&first_without).len();
                out.ledger
                    .open("steps", 0)
                    .damage(format!("{count} devices past the limit of {MAX_DEVICES} have none"));
            }
            let on_devices = |step: Step| match step.device_id {
                None if !devices.is_empty() => devices.iter().map(|&id| Step { device_id: Some(id), ..step }).collect(),
                _ => vec![step],
            };
            found = found.into_iter().flat_map(on_devices).collect();
        }
        Self::new(found)
    }

    pub fn new(mut steps: Vec<Step>) -> Self {
        steps.sort_by_key(|step| step.start_ns);
        let mut devices: BTreeMap<_, Vec<_>> = BTreeMap::new();
        for step in steps.into_iter().unique_by(|step| (step.device_id, step.step_id)) {
            devices.entry(step.device_id).or_default().push(step);
        }
        Self { devices }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Step> {
        self.devices.values().flatten()
    }

    pub fn into_rows(self) -> Vec<Step> {
        self.devices.into_values().flatten().collect()
    }

    pub fn is_empty(&self) -> bool {
        self.devices.is_empty()
    }

    /// Whether the host marked them, so that the device does their work later.
    pub fn are_host_ranges(&self) -> bool {
        self.iter().next().is_some_and(|step| step.is_host_range)
    }

    /// The latest step that holds an instant of a device, or of the host.
    #[inline]
    pub fn at(&self, device: Option<i32>, time: i64) -> Option<u32> {
        let shared = || self.devices.values().next().filter(|_| device.is_none() || self.are_host_ranges());
        let steps = self.devices.get(&device).or_else(shared)?;
        let step = steps[..steps.partition_point(|step| step.start_ns <= time)].last()?;
        (time <= step.end_ns).then_some(step.step_id as u32)
    }
}

fn profiler_steps(activity: &Activity, texts: &Texts) -> Vec<Step> {
    let ranges = activity.torch_ops.iter().filter(|op| op.kind == OpKind::Operator);
    let steps = ranges.filter_map(|op| {
        let step_id = texts[op.name].strip_prefix(STEP_PREFIX)?.parse().ok()?;
        let (start_ns, end_ns) = (op.start, op.end);
        Some(Step { device_id: None, step_id, source: SOURCES[0], start_ns, end_ns, is_host_range: true })
    });
    steps.collect()
}

/// On each device, the iterations of the graph that trains. It runs more often than those that set it up.
fn graph_steps(iterations: &[Iteration]) -> Vec<Step> {
    let graphs = iterations.iter().into_group_map_by(|it| (it.device_id, it.model_id));
    let training = graphs
        .into_iter()
        .into_grouping_map_by(|((device, _), _)| *device)
        .max_by_key(|_, (graph, runs)| (runs.len(), runs.iter().map(|it| it.duration_ns).max(), *graph));
    let step = |&Iteration { device_id, iteration_id, start_ns, end_ns, .. }| Step {
        device_id: Some(device_id),
        step_id: iteration_id,
        source: "graph_iteration",
        start_ns,
        end_ns,
        is_host_range: false,
    };
    training.into_values().flat_map(|(_, runs)| runs).map(step).collect()
}

/// Drops the step numbers that sources gave, which mean nothing under a rule.
fn forget_steps(activity: &mut Activity) {
    activity.tasks.iter_mut().for_each(|task| task.step = None);
    activity.comm_ops.iter_mut().for_each(|op| op.step_id = None);
    activity.memory_events.iter_mut().for_each(|event| event.step_id = None);
}
