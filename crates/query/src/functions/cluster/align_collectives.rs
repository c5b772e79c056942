//! `align_collectives(channel, member, seat, sequence, end_ns, kind)`: an id that a collective has
//! on all of its ranks. Call it on the first few collectives of each member; the id of any later
//! one is as much higher as its sequence number.
//!
//! Ranks start recording a few collectives apart, so their sequence numbers differ. But a
//! collective ends on all ranks at once. So the right shift is the one at which the times between
//! ends agree, whatever the clocks say.
//!
//! A `member` is one device of one capture. Its `seat` is its place in the job: members with one
//! seat, such as two recording windows of a rank, never took part in the same collective.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use datafusion::arrow::array::{ArrayRef, AsArray, Int64Array};
use datafusion::arrow::datatypes::DataType::{Int64, Utf8View};
use datafusion::logical_expr::WindowUDF;

use super::{complete_rows, integers, over_partition};

/// A misfit of 2^17 ns, about 130 µs, is no evidence for a shift or against it.
const NEUTRAL_MISFIT: f64 = 17.0;
/// Ends are no more exact than this.
const JITTER_NS: u64 = 4000;
/// Between shifts that fit alike, the one that needs the smaller clock offset wins.
const OFFSET_WEIGHT: f64 = 0.05;

pub(super) fn function() -> WindowUDF {
    over_partition("align_collectives", vec![Utf8View, Utf8View, Utf8View, Int64, Int64, Utf8View], Int64, evaluate)
}

struct Collective<'a> {
    row: usize,
    sequence: i64,
    end: i64,
    kind: &'a str,
}

struct Member<'a> {
    seat: &'a str,
    /// By sequence; never empty.
    collectives: Vec<Collective<'a>>,
}

/// Members that communicated with each other. Ids follow the first one's sequence numbers.
struct Cohort<'a> {
    number: i64,
    first: &'a Member<'a>,
    seats: HashSet<&'a str>,
}

fn evaluate(columns: &[ArrayRef]) -> ArrayRef {
    let [channel, member, seat, kind] = [0, 1, 2, 5].map(|index| columns[index].as_string_view());
    let mut channels: BTreeMap<&str, BTreeMap<&str, Member>> = BTreeMap::new();
    for row in complete_rows(columns) {
        let members = channels.entry(channel.value(row)).or_default();
        let member =
            members.entry(member.value(row)).or_insert(Member { seat: seat.value(row), collectives: Vec::new() });
        let (sequence, end) = (integers(&columns[3]).value(row), integers(&columns[4]).value(row));
        member.collectives.push(Collective { row, sequence, end, kind: kind.value(row) });
    }

    let mut ids = vec![None; columns[0].len()];
    let mut numbers = 1..;
    for members in channels.into_values() {
        let mut members: Vec<Member> = members.into_values().collect();
        members.iter_mut().for_each(|member| member.collectives.sort_by_key(|it| it.sequence));
        members.sort_by_key(|member| member.collectives[0].end);
        let seats_repeat = members.iter().map(|member| member.seat).collect::<HashSet<_>>().len() < members.len();

        let mut cohorts: Vec<Cohort> = Vec::new();
        for member in &members {
            let open = cohorts.iter_mut().filter(|cohort| !cohort.seats.contains(member.seat));
            let fits = open.filter_map(|cohort| {
                let (misfit, shift) = best_shift(cohort.first, member)?;
                let is_plausible = misfit < NEUTRAL_MISFIT || !seats_repeat && cohort.first.overlaps(member);
                is_plausible.then_some((misfit, shift, cohort))
            });
            let (number, shift) = if let Some((_, shift, cohort)) = fits.min_by(|a, b| a.0.total_cmp(&b.0)) {
                cohort.seats.insert(member.seat);
                (cohort.number, shift)
            } else {
                let number = numbers.next().unwrap_or_default();
                cohorts.push(Cohort { number, first: member, seats: HashSet::from([member.seat]) });
                (number, 0)
            };
            for collective in &member.collectives {
                ids[collective.row] = Some((number << 32).wrapping_add(collective.sequence).wrapping_add(shift));
            }
        }
    }
    Arc::new(Int64Array::from(ids))
}

impl Member<'_> {
    /// Whether the two were communicating at about the same time. Clocks differ by far less than a second.
    fn overlaps(&self, other: &Self) -> bool {
        const SLACK_NS: i64 = 1_000_000_000;
        let last_end = |member: &Self| member.collectives.last().map_or(0, |it| it.end).saturating_add(SLACK_NS);
        self.collectives[0].end <= last_end(other) && other.collectives[0].end <= last_end(self)
    }
}

/// The least misfit, and what to add to `member`'s sequence numbers to get it.
fn best_shift(first: &Member, member: &Member) -> Option<(f64, i64)> {
    let (ours, theirs) = (&first.collectives[..], &member.collectives[..]);
    let needed = ours.len().min(theirs.len()).div_ceil(2);
    let we_lead = (0..=ours.len() - needed).map(|skipped| (&ours[skipped..], theirs));
    let they_lead = (1..=theirs.len() - needed).map(|skipped| (ours, &theirs[skipped..]));
    let scored = we_lead.chain(they_lead).filter_map(|(ours, theirs)| {
        let shift = ours[0].sequence.wrapping_sub(theirs[0].sequence);
        Some((misfit(ours, theirs, shift)?, shift))
    });
    scored.min_by(|a, b| a.0.total_cmp(&b.0))
}

/// How far the times between ends disagree, as a mean of binary logarithms, which no outlier can
/// sway. `None` if the shift pairs different kinds of collective.
fn misfit(ours: &[Collective], theirs: &[Collective], shift: i64) -> Option<f64> {
    let mut theirs = theirs.iter().peekable();
    let (mut previous, mut bits, mut count) = (None::<i64>, 0, 0);
    for our in ours {
        // Either side may have lost some.
        while theirs.next_if(|their| their.sequence.wrapping_add(shift) < our.sequence).is_some() {}
        let Some(their) = theirs.next_if(|their| their.sequence.wrapping_add(shift) == our.sequence) else { continue };
        if our.kind != their.kind {
            return None;
        }
        let offset = their.end.wrapping_sub(our.end);
        if let Some(previous) = previous.replace(offset) {
            (bits, count) = (bits + offset.abs_diff(previous).max(JITTER_NS).ilog2(), count + 1);
        }
    }
    // One neutral sample more keeps a lucky agreement of few ends from beating one of many.
    let disagreement = (f64::from(bits) + NEUTRAL_MISFIT) / f64::from(count + 1);
    Some(disagreement + OFFSET_WEIGHT * f64::from((previous?.unsigned_abs() / JITTER_NS + 1).ilog2()))
}
