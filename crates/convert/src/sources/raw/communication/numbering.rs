//! Gives each run of an operator its id, its name and its place in its group's sequence.

use foldhash::HashMap;
use itertools::Itertools;
use npulake_schemas::{CommOp, CommTask, Texts};

use super::{Draft, Launched};
use crate::activity::collective::number_by_start;
use crate::sources::raw::Recording;

/// The rows, without the operators that began before the recording.
pub(super) fn finish(draft: Draft, recording: &Recording, texts: &Texts) -> (Vec<CommOp>, Vec<CommTask>) {
    let Draft { mut launched, mut ops, mut tasks } = draft;
    launched.sort_by_key(|launched| launched.time);
    let groups = launched.iter().into_group_map_by(|it| (it.op.device_id, it.op.group_id));
    for mut group in groups.into_values() {
        // An operator that was lost keeps its number, or all after it would join the wrong peers.
        // One of a graph may never have been run, and one from before the recording ran before it.
        let is_lost = |op: &CommOp| op.model_id.is_none() && op.launch_ns >= Some(recording.host.start_ns);
        group.retain(|it| !it.runs.is_empty() || is_lost(&it.op));
        name(&group, &mut ops, texts);
        group.retain(|it| !it.is_nested);
        put_in_sequence(&group, &mut ops);
    }

    let start_of = |device| recording.devices.iter().find(|it| i32::from(it.id) == device).map(|it| it.start_ns);
    number_by_start(&mut ops, &mut tasks, |op| Some(op.start_ns) >= start_of(op.device_id));
    (ops, tasks)
}

/// Names one group's runs as the vendor does: the operator, the last digits of the group, the
/// launch's number and the run's. MC2 operators and AI CPU kernels are each counted apart.
fn name(group: &[&Launched], ops: &mut [CommOp], texts: &Texts) {
    let mut counts: HashMap<(bool, bool), usize> = HashMap::default();
    for Launched { op, runs, .. } in group {
        let (name, id) = (&texts[op.name], op.group_id.map_or("N/A", |id| &texts[id]));
        let count = counts.entry((op.is_fused, name.contains("AicpuKernel"))).or_default();
        for (op, run) in ops[runs.clone()].iter_mut().zip(1..) {
            op.name = texts.intern(&format!("{name}_{}_{count}_{run}", &id[id.len().saturating_sub(3)..]));
        }
        *count += 1;
    }
}

/// All ranks launch a group's collectives in the same order. A graph runs them long after their
/// launch, and again and again, so with graphs it is the device's order that counts.
fn put_in_sequence(group: &[&Launched], ops: &mut [CommOp]) {
    let has_graphs = group.iter().any(|it| it.runs.len() > 1 || it.op.model_id.is_some());
    let places = |it: &&Launched| it.runs.clone().map(Some).pad_using(1, |_| None);
    let mut order: Vec<Option<usize>> = group.iter().flat_map(places).collect();
    if has_graphs {
        // There, a launch without runs is as likely to be part of a graph that has not run yet.
        order = order.into_iter().flatten().sorted_by_key(|&run| ops[run].start_ns).map(Some).collect();
    }
    for (run, sequence) in order.into_iter().zip(0..) {
        run.inspect(|&run| ops[run].sequence = Some(sequence));
    }
}
