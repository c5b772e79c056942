//! `step_times`.

use foldhash::HashMap;
use npulake_schemas::StepTime;

use super::gaps::gaps;
use super::timeline::{Kind, Timeline, covered};
use super::windows::Window;
use crate::activity::Activity;

/// A first or last step is partial with less than this share of the work of the smallest other one.
const WHOLE_STEP_PERCENT: i64 = 90;

pub(super) fn rows(activity: &Activity, timeline: &Timeline, windows: &[Window]) -> Vec<StepTime> {
    let device_id = i32::from(timeline.device);
    let steps = || activity.steps.iter().filter(|step| step.device_id == Some(device_id));
    let mut marked: HashMap<i64, i64> = steps().map(|step| (step.step_id, step.start_ns)).collect();
    let has_steps = !marked.is_empty();

    let receives = covered(&timeline.work, |kind| kind == Kind::Receive);
    let fused = covered(&timeline.work, |kind| kind == Kind::FusedKernel);
    let bubbles = timeline.exposed.intersection(&receives);
    let exposed_copies = timeline.free.intersection(&timeline.copies);

    let row = |Window { step, time, work }: &Window| {
        let step_id = step.map(i64::from);
        let kernel_count = work.iter().filter(|work| work.kind.is_kernel()).count();
        StepTime {
            device_id,
            step_id,
            start_ns: time.start,
            end_ns: time.end,
            duration_ns: time.end - time.start,
            computing_ns: timeline.computing.length_within(time),
            communication_ns: timeline.communication.length_within(time),
            exposed_communication_ns: timeline.exposed.length_within(time),
            free_ns: timeline.free.length_within(time),
            host_wait_ns: 0,
            receive_ns: receives.length_within(time),
            bubble_ns: bubbles.length_within(time),
            fused_ns: fused.length_within(time),
            copy_ns: timeline.copies.length_within(time),
            exposed_copy_ns: exposed_copies.length_within(time),
            preparing_ns: step_id.and_then(|id| marked.remove(&id)).map(|start| (work[0].start - start).max(0)),
            kernel_count: kernel_count as i64,
            comm_op_count: (work.len() - kernel_count) as i64,
            is_partial: has_steps && step.is_none(),
        }
    };
    let mut rows: Vec<_> = windows.iter().map(row).collect();
    for (window, gap) in gaps(timeline, windows) {
        let submitted = gap.trigger(activity, timeline.device).submitted(activity);
        rows[window].host_wait_ns += submitted.map_or(0, |time| gap.clamp(time) - gap.on_host.start);
    }
    flag_short_ends(&mut rows);

    rows.extend(steps().filter(|step| marked.contains_key(&step.step_id)).map(|step| StepTime {
        device_id,
        step_id: Some(step.step_id),
        start_ns: step.start_ns,
        end_ns: step.start_ns,
        is_partial: true,
        ..StepTime::default()
    }));
    rows
}

/// Flags the first and the last step if the recording seems to have begun or ended inside them.
fn flag_short_ends(rows: &mut [StepTime]) {
    let size = |row: &StepTime| row.kernel_count + row.comm_op_count;
    let mut steps: Vec<_> = rows.iter_mut().filter(|row| row.step_id.is_some()).collect();
    let [first, inner @ .., last] = &mut steps[..] else { return };
    let whole = inner.iter().map(|row| size(row)).min().unwrap_or(size(first).max(size(last)));
    for row in [first, last] {
        row.is_partial = size(row) * 100 < whole * WHOLE_STEP_PERCENT;
    }
}
