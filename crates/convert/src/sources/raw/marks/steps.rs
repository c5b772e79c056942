//! One device's step trace to iterations, step marks and steps.

use itertools::Itertools;
use npulake_format::marks::StepPoint;
use npulake_schemas::{Iteration, Step, StepMark};

use super::{Trace, iterations};
use crate::activity::Activity;

/// Adds the rows for the points of graphs and of user steps, both given by time.
pub(super) fn add(mut of_graphs: Vec<StepPoint>, of_user: Vec<StepPoint>, trace: &Trace, activity: &mut Activity) {
    let mut runs = Vec::new();
    of_graphs.sort_by_key(|point| point.model);
    for points in of_graphs.chunk_by(|a, b| a.model == b.model) {
        iterations::add(points, trace, &mut runs, &mut activity.step_marks);
    }
    let user_steps = user_steps(of_user, trace);
    measure_input_waits(&mut runs, &user_steps);

    let step = |&StepMark { device_id, kind, step_id, start_ns, end_ns, .. }| {
        Some(Step {
            device_id: Some(device_id),
            step_id: step_id?,
            source: kind,
            start_ns,
            end_ns,
            is_host_range: false,
        })
    };
    activity.steps.extend(user_steps.iter().filter_map(step));
    activity.iterations.extend(runs);
    activity.step_marks.extend(user_steps);
}

fn user_steps(mut points: Vec<StepPoint>, trace: &Trace) -> Vec<StepMark> {
    points.sort_by_key(|point| point.index);
    let step = |points: &[StepPoint]| {
        let [start, end] = points else {
            trace.account.skip(points.len(), "of a user step that was not marked exactly twice");
            return None;
        };
        Some(StepMark { step_id: Some(start.index as i64), ..iterations::span("user_step", start, end, trace) })
    };
    points.chunk_by(|a, b| a.index == b.index).filter_map(step).collect()
}

/// Sets the time from the latest end of any iteration or user step to each forward pass.
fn measure_input_waits(runs: &mut [Iteration], user_steps: &[StepMark]) {
    let ends = runs.iter().map(|run| run.end_ns).chain(user_steps.iter().map(|step| step.end_ns));
    let ends = ends.sorted().collect_vec();
    for run in runs {
        let since_last_end = |time| Some(time - ends[..ends.partition_point(|&end| end < time)].last()?);
        run.data_augmentation_ns = run.forward_start_ns.and_then(since_last_end);
    }
}

#[cfg(test)]
pub(super) mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::diagnostics::Account;
    use crate::sources::raw::Clock;

    pub fn trace() -> Trace {
        Trace { device_id: 0, ticks: Clock::nanoseconds(0, 0), account: Account::default() }
    }

    /// One point per nanosecond.
    pub fn points(tags: &[u16]) -> Vec<StepPoint> {
        (0..).zip(tags).map(|(tick, &tag)| StepPoint { tick, tag, ..StepPoint::default() }).collect()
    }

    fn read(of_graphs: Vec<StepPoint>, of_user: Vec<StepPoint>) -> Activity {
        let mut activity = Activity::default();
        add(of_graphs, of_user, &trace(), &mut activity);
        activity
    }

    fn spans(tags: &[u16]) -> Vec<(i64, i64)> {
        read(points(tags), vec![]).iterations.iter().map(|it| (it.start_ns, it.end_ns)).collect()
    }

    #[test]
    fn an_iteration_needs_both_ends() {
        assert_eq!(spans(&[0, 1, 0, 1, 0]), [(0, 1), (2, 3)]);
        assert_eq!(spans(&[3, 4, 1, 0, 2, 3, 4, 2, 3, 4, 1, 0, 2, 3, 4, 2]), [(3, 6), (6, 9), (11, 14)]);
    }

    #[test]
    fn overlapping_iterations_keep_their_own_passes_and_all_reduces() {
        let activity = read(points(&[0, 2, 3, 2, 10_000, 10_001, 4, 10_000, 3, 10_001, 4, 1]), vec![]);
        let passes = activity.iterations.iter().map(|it| (it.forward_start_ns, it.backward_end_ns, it.end_ns));
        assert_eq!(passes.collect_vec(), [(Some(1), Some(2), 6), (Some(3), Some(8), 10)]);
        let reduces = activity.step_marks.iter().map(|it| (it.iteration_id, it.start_ns, it.end_ns));
        assert_eq!(reduces.collect_vec(), [(Some(1), 4, 5), (Some(2), 7, 9)]);
    }

    #[test]
    fn a_fetch_ends_its_latest_start() {
        let activity = read(points(&[0, 20_001, 20_000, 20_000, 20_002, 20_001, 20_003, 4]), vec![]);
        assert_eq!(activity.step_marks.iter().map(|it| (it.start_ns, it.end_ns)).collect_vec(), [(3, 5), (4, 6)]);
    }

    #[test]
    fn a_user_step_has_exactly_two_points() {
        let mut of_user = points(&[60_000, 60_001, 60_000]);
        [7, 7, 8].into_iter().zip(&mut of_user).for_each(|(index, point)| point.index = index);
        let steps = read(vec![], of_user).steps;
        assert_eq!(steps.iter().map(|it| (it.source, it.step_id, it.end_ns)).collect_vec(), [("user_step", 7, 1)]);
    }

    proptest! {
        #[test]
        fn any_order_of_points_gives_spans_that_run_forwards(
            tags in prop::collection::vec(prop::sample::select(&[0, 1, 2, 3, 4, 10_000, 10_001, 20_000, 20_001][..]), 0..60),
        ) {
            let activity = read(points(&tags), vec![]);
            prop_assert!(activity.iterations.iter().all(|it| it.duration_ns >= 0));
            prop_assert!(activity.step_marks.iter().all(|it| it.duration_ns >= 0));
            prop_assert!(activity.iterations.iter().map(|it| it.iteration_id).all_unique());
        }
    }
}
