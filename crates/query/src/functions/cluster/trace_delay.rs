//! `trace_delay(member, collective_id, start_ns, duration_ns, excess_ns)`: follows each rank's
//! excess time to the waits that it causes, through the ranks that pass it on.
//!
//! A row is one member's part in one collective, and `excess_ns` is how much longer than normal the
//! member worked before it. The function replays the job and keeps each member's *lateness*: how
//! far it is behind the same job without any excess. After a collective all its members are equally
//! late. Whoever became later by waiting is a victim, of those whose excess the last arrival
//! carried. What a member would have waited anyway, as a pipeline stage does, is nobody's fault.
//!
//! Only durations are compared between members, so their clocks need not agree.

use std::sync::Arc;

use datafusion::arrow::array::{ArrayRef, Int64Array, StructArray};
use datafusion::arrow::datatypes::{DataType, Field, Fields};
use datafusion::logical_expr::WindowUDF;

use super::{complete_rows, integers, over_partition};

/// Far above any real time, and low enough for sums not to overflow.
const MAX_NS: i64 = 1 << 50;

pub(super) fn function() -> WindowUDF {
    over_partition("trace_delay", vec![DataType::Int64; 5], DataType::Struct(fields()), evaluate)
}

fn fields() -> Fields {
    ["caused_ns", "passed_on_ns", "suffered_ns"]
        .into_iter()
        .map(|name| Field::new(name, DataType::Int64, false))
        .collect()
}

#[derive(Debug, Clone, Copy, Default)]
struct Part {
    row: usize,
    member: usize,
    collective: usize,
    wait: i64,
    excess: i64,
}

/// What a row's member did to others, and they to it.
#[derive(Debug, Clone, Copy, Default)]
struct Blame {
    /// Others' waits, anywhere later, for the excess before this row.
    caused: i64,
    /// Others' waits in this collective for lateness that the member had inherited.
    passed_on: i64,
    /// Its own wait in this collective for others' excess.
    suffered: i64,
}

fn evaluate(columns: &[ArrayRef]) -> ArrayRef {
    let [member, collective, start, duration, excess] = [0, 1, 2, 3, 4].map(|index| integers(&columns[index]).values());
    let mut by_member: Vec<(i64, i64, usize)> =
        complete_rows(columns).map(|row| (member[row], start[row], row)).collect();
    by_member.sort_unstable();
    let mut parts = Vec::with_capacity(by_member.len());
    for (member, rows) in by_member.chunk_by(|a, b| a.0 == b.0).enumerate() {
        parts.extend(rows.iter().map(|&(_, _, row)| Part {
            row,
            member,
            excess: excess[row].clamp(0, MAX_NS),
            ..Part::default()
        }));
    }

    let mut by_collective: Vec<usize> = (0..parts.len()).collect();
    by_collective.sort_by_cached_key(|&part| collective[parts[part].row]);
    let collectives: Vec<&[usize]> =
        by_collective.chunk_by(|&a, &b| collective[parts[a].row] == collective[parts[b].row]).collect();
    for (number, members) in collectives.iter().enumerate() {
        let length = |part: &Part| duration[part.row].clamp(0, MAX_NS);
        let transfer = members.iter().map(|&part| length(&parts[part])).min().unwrap_or(0);
        for &part in *members {
            parts[part] = Part { collective: number, wait: length(&parts[part]) - transfer, ..parts[part] };
        }
    }

    let mut replay = Replay::new(&parts, columns[0].len());
    for number in causal_order(&parts, &collectives) {
        replay.collective(collectives[number]);
    }
    let column =
        |pick: fn(&Blame) -> i64| Arc::new(Int64Array::from_iter_values(replay.blame.iter().map(pick))) as ArrayRef;
    Arc::new(StructArray::new(
        fields(),
        vec![column(|it| it.caused), column(|it| it.passed_on), column(|it| it.suffered)],
        None,
    ))
}

/// The collectives, each after all that its members started before it. `parts` is by member and start.
fn causal_order(parts: &[Part], collectives: &[&[usize]]) -> Vec<usize> {
    let follows = |part: usize| parts.get(part + 1).filter(|next| next.member == parts[part].member);
    let mut blockers = vec![0usize; collectives.len()];
    (0..parts.len()).filter_map(follows).for_each(|next| blockers[next.collective] += 1);

    let mut ready: Vec<usize> = (0..collectives.len()).filter(|&number| blockers[number] == 0).collect();
    // Two asynchronous collectives can start in either order on different members. Such a circle is
    // broken where some member stands.
    let mut reached = Vec::new();
    let mut unreached = parts.iter().map(|part| part.collective);
    let (mut order, mut is_done) = (Vec::with_capacity(collectives.len()), vec![false; collectives.len()]);
    while let Some(number) = ready.pop().or_else(|| reached.pop()).or_else(|| unreached.next()) {
        if std::mem::replace(&mut is_done[number], true) {
            continue;
        }
        order.push(number);
        for next in collectives[number].iter().filter_map(|&part| follows(part)) {
            blockers[next.collective] -= 1;
            if blockers[next.collective] == 0 { &mut ready } else { &mut reached }.push(next.collective);
        }
    }
    order
}

/// A member's lateness is a stack of layers, the most recent on top. Members share the stacks that
/// they inherit.
#[derive(Debug, Clone, Copy, Default)]
struct Lateness {
    total: i64,
    top: Option<usize>,
}

/// One row's excess, on top of the lateness that its member had before.
struct Layer {
    part: usize,
    below: Lateness,
}

struct Replay<'a> {
    parts: &'a [Part],
    layers: Vec<Layer>,
    /// By member.
    lateness: Vec<Lateness>,
    /// By row.
    blame: Vec<Blame>,
}

impl<'a> Replay<'a> {
    fn new(parts: &'a [Part], rows: usize) -> Self {
        let members = parts.last().map_or(0, |last| last.member + 1);
        Self {
            parts,
            layers: Vec::new(),
            lateness: vec![Lateness::default(); members],
            blame: vec![Blame::default(); rows],
        }
    }

    fn collective(&mut self, members: &[usize]) {
        for &part in members.iter().filter(|&&part| self.parts[part].excess > 0) {
            let lateness = &mut self.lateness[self.parts[part].member];
            self.layers.push(Layer { part, below: *lateness });
            *lateness = Lateness {
                total: lateness.total.saturating_add(self.parts[part].excess),
                top: Some(self.layers.len() - 1),
            };
        }

        // Without any excess, the member with the least of wait plus lateness would have come last.
        let parts = || members.iter().map(|&part| self.parts[part]);
        let Some(total) = parts().map(|part| self.lateness[part.member].total.saturating_add(part.wait)).min() else {
            return;
        };
        let Some(last) = parts().min_by_key(|part| part.wait) else { return };
        let mut shared = self.lateness[last.member];
        while let Some(layer) = shared.top.map(|top| &self.layers[top]).filter(|layer| layer.below.total >= total) {
            shared = layer.below;
        }
        shared.total = total;

        for &part in members {
            let victim = self.parts[part];
            let before = std::mem::replace(&mut self.lateness[victim.member], shared).total;
            self.charge(victim, last, before, shared);
        }
    }

    /// Charges the rise of `victim`'s lateness, from `before`, to the layers that make it up.
    fn charge(&mut self, victim: Part, last: Part, before: i64, mut rest: Lateness) {
        while let Some(layer) = rest.top.filter(|_| rest.total > before).map(|top| &self.layers[top]) {
            let (origin, wait) = (self.parts[layer.part], rest.total - layer.below.total.max(before));
            if origin.member != victim.member {
                self.blame[origin.row].caused += wait;
                self.blame[victim.row].suffered += wait;
                self.blame[last.row].passed_on += if origin.member == last.member { 0 } else { wait };
            }
            rest = layer.below;
        }
    }
}
