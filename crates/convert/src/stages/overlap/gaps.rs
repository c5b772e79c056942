//! The holes in a device's work, and `idle_gaps`.

use npulake_intervals::{Interval, length};
use npulake_schemas::IdleGap;

use super::causes::Causes;
use super::timeline::{Origin, Timeline};
use super::windows::Window;
use crate::activity::{Activity, Id, Task};

/// Shorter gaps get no row: there is one after nearly every kernel.
pub(super) const MIN_GAP_NS: i64 = 50_000;

pub(super) struct Gap {
    pub time: Interval,
    /// The same by the host's clock.
    pub on_host: Interval,
    /// The work that ended it.
    pub next: Origin,
}

/// Every gap, with the position of its window.
pub(super) fn gaps(timeline: &Timeline, windows: &[Window]) -> impl Iterator<Item = (usize, Gap)> {
    let work = windows.iter().enumerate().flat_map(|(index, window)| window.work.iter().map(move |work| (index, work)));
    let mut busy_until = windows.first().map_or(0, |window| window.time.start);
    work.filter_map(move |(window, work)| {
        let time = busy_until..work.start;
        busy_until = busy_until.max(work.end);
        (!time.is_empty()).then(|| (window, Gap { on_host: timeline.drift.on_host(&time), time, next: work.origin() }))
    })
}

impl Gap {
    /// The nearest time of the host in the gap.
    pub fn clamp(&self, time: i64) -> i64 {
        time.clamp(self.on_host.start, self.on_host.end)
    }

    /// The tasks that began in it, such as copies and waits.
    pub fn tasks<'a>(&self, activity: &'a Activity, device: u16) -> impl Iterator<Item = (Id<Task>, &'a Task)> {
        let first = activity.tasks.partition_point(|task| task.start < self.time.start);
        let tasks = (first..).map(Id::new).zip(&activity.tasks[first..]);
        tasks.take_while(|(_, task)| task.start < self.time.end).filter(move |(_, task)| task.device == device)
    }

    /// What the device was waiting for the host to submit. That is the next work, unless it was
    /// there already, as a graph's kernels are: then it is the task that set it off.
    pub fn trigger(&self, activity: &Activity, device: u16) -> Origin {
        if !self.is_listed() || self.next.submitted(activity) > Some(self.on_host.start) {
            return self.next;
        }
        let others = self.tasks(activity, device).map(|(id, _)| Origin::Task(id));
        others.chain([self.next]).max_by_key(|origin| origin.submitted(activity)).unwrap_or(self.next)
    }

    pub fn is_listed(&self) -> bool {
        length(&self.time) >= MIN_GAP_NS
    }
}

pub(super) fn rows(activity: &Activity, timeline: &Timeline, windows: &[Window], causes: &Causes) -> Vec<IdleGap> {
    let row = |(window, gap): (usize, Gap)| IdleGap {
        device_id: timeline.device.into(),
        step_id: windows[window].step.map(i64::from),
        start_ns: gap.time.start,
        end_ns: gap.time.end,
        duration_ns: length(&gap.time),
        next_name: gap.next.name(activity),
        ..causes.explain(&gap, timeline)
    };
    gaps(timeline, windows).filter(|(_, gap)| gap.is_listed()).map(row).collect()
}
