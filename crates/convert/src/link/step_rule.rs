//! Steps for captures that mark none, such as a server's.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};
use std::str::FromStr;

use foldhash::HashMap;
use npulake_intervals::Interval;
use npulake_schemas::{Step, Text, Texts};
use regex::Regex;

use crate::activity::{Activity, OpKind};

/// What starts a step: `marker:REGEX` or `kernel:REGEX`. Steps are numbered from 1.
///
/// A marker is an mstx or msproftx marker or, if none matches, a torch range. A range is a step; a
/// mark or a kernel starts one that lasts until the next.
///
/// ```
/// use npulake_convert::StepRule;
///
/// assert!("kernel:^ArgMax".parse::<StepRule>().is_ok());
/// assert!("ArgMax".parse::<StepRule>().is_err());
/// ```
#[derive(Debug, Clone)]
pub struct StepRule {
    anchor: Anchor,
    pattern: Regex,
}

#[derive(Debug, Clone, Copy, Hash)]
enum Anchor {
    Marker,
    Kernel,
}

/// Why a text is no [`StepRule`].
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)] // The messages say it.
pub enum StepRuleError {
    #[error("expected marker:REGEX or kernel:REGEX")]
    Form,
    #[error(transparent)]
    Pattern(#[from] regex::Error),
}

impl FromStr for StepRule {
    type Err = StepRuleError;

    fn from_str(rule: &str) -> Result<Self, Self::Err> {
        let (anchor, pattern) = match rule.split_once(':') {
            Some(("marker", pattern)) => (Anchor::Marker, pattern),
            Some(("kernel", pattern)) => (Anchor::Kernel, pattern),
            _ => return Err(StepRuleError::Form),
        };
        Ok(Self { anchor, pattern: pattern.parse()? })
    }
}

impl Hash for StepRule {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.anchor, self.pattern.as_str()).hash(state);
    }
}

impl StepRule {
    pub(super) fn steps(&self, activity: &Activity, texts: &Texts) -> Vec<Step> {
        let mut verdicts: HashMap<Text, bool> = HashMap::default();
        let matches = |name: Text| *verdicts.entry(name).or_insert_with(|| self.pattern.is_match(&texts[name]));
        match self.anchor {
            Anchor::Marker => marker_steps(activity, matches),
            Anchor::Kernel => kernel_steps(activity, matches),
        }
    }
}

fn marker_steps(activity: &Activity, mut matches: impl FnMut(Text) -> bool) -> Vec<Step> {
    let markers = activity.markers.iter().filter(|marker| matches(marker.name));
    let mut anchors: Vec<_> = markers.map(|marker| marker.start_ns..marker.end_ns).collect();
    if anchors.is_empty() {
        let ranges = activity.torch_ops.iter().filter(|op| op.kind == OpKind::Operator && matches(op.name));
        anchors.extend(ranges.map(|op| op.start..op.end));
    }
    let step = Step { source: "marker", is_host_range: true, ..Step::default() };
    numbered(anchors, last_instant(activity), step).collect()
}

fn kernel_steps(activity: &Activity, mut matches: impl FnMut(Text) -> bool) -> Vec<Step> {
    let mut devices: BTreeMap<u16, Vec<Interval>> = BTreeMap::new();
    for (_, task, operator) in activity.kernels() {
        if [operator.name, operator.op_type].into_iter().flatten().any(&mut matches) {
            devices.entry(task.device).or_default().push(task.start..task.start);
        }
    }
    let last_instant = last_instant(activity);
    let of_device = |(device, anchors): (u16, _)| {
        numbered(anchors, last_instant, Step { device_id: Some(device.into()), source: "kernel", ..Step::default() })
    };
    devices.into_iter().flat_map(of_device).collect()
}

fn last_instant(activity: &Activity) -> i64 {
    let ends = activity.tasks.iter().map(|task| task.end).chain(activity.calls.iter().map(|call| call.end));
    ends.chain(activity.comm_ops.iter().map(|op| op.end_ns)).max().unwrap_or(0)
}

/// A step for each anchor that does not begin inside another.
fn numbered(mut anchors: Vec<Interval>, last_instant: i64, step: Step) -> impl Iterator<Item = Step> {
    anchors.sort_by_key(|anchor| (anchor.start, std::cmp::Reverse(anchor.end)));
    anchors.dedup_by(|next, kept| next.start < kept.end || next.start == kept.start);
    (0..anchors.len()).map(move |index| {
        let Interval { start, end } = anchors[index];
        let next = anchors.get(index + 1).map_or(last_instant.max(start), |next| next.start);
        Step { step_id: index as i64 + 1, start_ns: start, end_ns: if start < end { end } else { next }, ..step }
    })
}
