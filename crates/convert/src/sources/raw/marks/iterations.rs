//! The iterations of one graph, and the spans inside them.

use foldhash::HashMap;
use npulake_format::marks::{StepPoint, StepTag};
use npulake_schemas::{Iteration, StepMark};

use super::regroup::regroup;
use super::{HALF_A_SPAN, Trace};

/// Adds the rows for the points of one graph, given by time. An iteration needs both its ends.
pub(super) fn add(points: &[StepPoint], trace: &Trace, iterations: &mut Vec<Iteration>, marks: &mut Vec<StepMark>) {
    let ordered = regroup(points);
    let (mut open_spans, mut used) = (HashMap::default(), 0);
    for (iteration_id, points) in (1..).zip(split(&ordered)) {
        let [first, inside @ .., last] = points else { continue };
        let time_of = |tag| inside.iter().rfind(|point| point.meaning() == tag).map(|point| trace.ns(point));
        let (start_ns, end_ns) = (trace.ns(first), trace.ns(last));
        let (forward, backward) = (time_of(StepTag::ForwardStart), time_of(StepTag::BackwardEnd));
        iterations.push(Iteration {
            device_id: trace.device_id,
            model_id: first.model as i64,
            iteration_id,
            start_ns,
            end_ns,
            duration_ns: end_ns - start_ns,
            forward_start_ns: forward,
            backward_end_ns: backward,
            forward_backward_ns: forward.zip(backward).map(|(start, end)| end - start),
            refresh_ns: backward.map(|backward| end_ns - backward),
            data_augmentation_ns: None,
        });

        for point in inside {
            // An all-reduce stays in its iteration. A batch may be fetched across the end of one.
            let (kind, scope) = match point.meaning() {
                StepTag::AllReduce => ("all_reduce", (iteration_id as u64, 0)),
                StepTag::GetNext => ("get_next", (point.index, point.tag / 2)),
                _ => continue,
            };
            if point.is_start() {
                let unfinished = open_spans.insert((point.stream, scope), (*point, iteration_id));
                trace.account.skip(usize::from(unfinished.is_some()), HALF_A_SPAN);
            } else if let Some((start, id)) = open_spans.remove(&(point.stream, scope)) {
                marks.push(StepMark { iteration_id: Some(id), ..span(kind, start, point, trace) });
            } else {
                trace.account.skip(1, HALF_A_SPAN);
            }
        }
        used += inside.iter().filter(|point| !is_boundary(point)).count();
    }
    trace.account.skip(open_spans.len(), HALF_A_SPAN);
    trace.account.skip(points.iter().filter(|it| !is_boundary(it)).count() - used, "outside any finished iteration");
}

pub(super) fn span(kind: &'static str, start: &StepPoint, end: &StepPoint, trace: &Trace) -> StepMark {
    let (start_ns, end_ns) = (trace.ns(start), trace.ns(end));
    StepMark {
        device_id: trace.device_id,
        kind,
        model_id: u32::try_from(start.model).ok().filter(|&model| model != u32::MAX).map(i64::from),
        start_ns,
        end_ns,
        duration_ns: end_ns - start_ns,
        stream_id: start.stream.map(i32::from),
        ..StepMark::default()
    }
}

fn is_boundary(point: &StepPoint) -> bool {
    matches!(point.meaning(), StepTag::ModelStart | StepTag::IterationEnd | StepTag::ModelEnd)
}

/// The points of each iteration, with both ends. In a loop, one point ends an iteration and starts
/// the next.
fn split<'a, 'p>(points: &'a [&'p StepPoint]) -> impl Iterator<Item = &'a [&'p StepPoint]> {
    #[derive(Clone, Copy)]
    enum State {
        Idle,
        Launched(usize),
        /// An iteration has ended, and only the next end would show that another one followed.
        Looping(usize),
    }
    let mut state = State::Idle;
    points.iter().enumerate().filter_map(move |(at, point)| {
        let (next, start) = match (state, point.meaning()) {
            (State::Idle | State::Looping(_), StepTag::ModelStart) => (State::Launched(at), None),
            (State::Launched(start) | State::Looping(start), StepTag::IterationEnd) => {
                (State::Looping(at), Some(start))
            }
            (State::Launched(start), StepTag::ModelEnd) => (State::Idle, Some(start)),
            _ => (state, None),
        };
        state = next;
        Some(&points[start?..=at])
    })
}
