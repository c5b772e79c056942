//! `comm_arrivals`.

use foldhash::HashMap;
use npulake_schemas::{CommArrival, CommOp, Text, Texts};

use super::timeline::{Kind, Origin, Timeline};
use super::windows::Window;
use crate::activity::Activity;

/// For each send or receive, the members of its group that take part, in order.
pub(super) struct Pairs(HashMap<i64, Option<(i32, i32)>>);

impl Pairs {
    pub fn new(activity: &Activity) -> Self {
        let mut pairs = HashMap::default();
        for task in &activity.comm_tasks {
            let (Some(op), Some(local), Some(remote)) = (task.comm_op_id, task.local_rank, task.remote_rank) else {
                continue;
            };
            if local != remote {
                let pair = Some((local.min(remote), local.max(remote)));
                // A batch with several peers has no one partner.
                pairs.entry(op).and_modify(|known| *known = pair.filter(|_| *known == pair)).or_insert(pair);
            }
        }
        Self(pairs)
    }
}

pub(super) fn rows(
    activity: &Activity,
    timeline: &Timeline,
    windows: &[Window],
    pairs: &Pairs,
    texts: &Texts,
) -> Vec<CommArrival> {
    let mut previous_ns = i64::MIN;
    let mut positions: HashMap<Text, i64> = HashMap::default();
    let mut rows = Vec::new();
    for (window, work) in windows.iter().flat_map(|window| window.work.iter().map(move |work| (window, work))) {
        let Origin::CommOp(id) = work.origin() else { continue };
        let op: &CommOp = &activity.comm_ops[id];
        let (Some(group_id), Some(sequence)) = (op.group_id, op.sequence) else { continue };
        let is_point_to_point = matches!(work.kind, Kind::Send | Kind::Receive);
        let (channel, position) = match pairs.0.get(&op.comm_op_id).copied().flatten() {
            _ if !is_point_to_point || op.group_size == Some(2) => (group_id, sequence),
            Some((low, high)) => {
                let channel = texts.intern(&format!("{}:{low}-{high}", &texts[group_id]));
                (channel, *positions.entry(channel).and_modify(|position| *position += 1).or_default())
            }
            None => continue,
        };
        let since_previous = std::mem::replace(&mut previous_ns, op.start_ns)..op.start_ns;
        rows.push(CommArrival {
            device_id: op.device_id,
            comm_op_id: op.comm_op_id,
            start_ns: op.start_ns,
            duration_ns: op.duration_ns,
            step_id: window.step.map(i64::from),
            op_type: op.op_type,
            size_bytes: op.size_bytes,
            group_id,
            channel,
            position,
            is_point_to_point,
            computing_before_ns: timeline.computing.length_within(&since_previous),
            free_before_ns: timeline.free.length_within(&since_previous),
        });
    }
    rows
}
