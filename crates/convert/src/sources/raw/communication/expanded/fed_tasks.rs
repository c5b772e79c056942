//! The tasks that the AI CPU put on streams, and what it reported about each.
//!
//! A stream's task ids repeat only after 65,536 tasks, so a report is about the task with its id
//! that ran nearest to its time. That needs no flips, and holds when some are lost.

use foldhash::{HashMap, HashSet};
use npulake_format::aicpu::AicpuRecord;
use rayon::prelude::*;

use super::super::aicpu_reports::{Reports, TaskReport};
use super::super::details::Details;
use super::super::host_records::FedGroup;
use crate::activity::{Id, Task, TaskKey};
use crate::diagnostics::LeftOut;
use crate::sorting::sort_by_key;
use crate::sources::raw::Device;

pub(super) struct FedTasks<'a> {
    /// By id, and then by start.
    entries: Vec<Entry<'a>>,
    /// Whether the AI CPU reported any task. At level 0 it does not.
    is_reported: bool,
}

struct Entry<'a> {
    id: ShortId,
    start: i64,
    task: Id<Task>,
    report: Option<&'a TaskReport>,
}

/// A stream and the lower half of a task id, which is all that some reports have room for.
type ShortId = (Option<u16>, Option<u16>);

fn short_id(key: TaskKey) -> ShortId {
    (key.stream(), key.task().map(|task| task as u16))
}

impl<'a> FedTasks<'a> {
    pub fn new(device: &Device, reports: &'a Reports, groups: &[FedGroup], tasks: &mut [Task]) -> Self {
        name_streams(device, &reports.tasks, tasks);
        let mut streams: HashSet<u16> = groups.iter().flat_map(|group| &group.streams).copied().collect();
        reports.tasks.iter().filter_map(|report| report.key.stream()).for_each(|stream| _ = streams.insert(stream));

        // What the host launched is not the AI CPU's, even if it later had the same stream id.
        let is_fed = |task: &Task| {
            task.device == device.id
                && task.submitted.is_none()
                && task.key.stream().is_some_and(|it| streams.contains(&it))
        };
        let entry = |(task, it): (Id<Task>, &Task)| Entry { id: short_id(it.key), start: it.start, task, report: None };
        let mut entries: Vec<_> = Id::enumerate(tasks).filter(|(_, task)| is_fed(task)).map(entry).collect();
        entries.par_sort_unstable_by_key(|entry| (entry.id, entry.task));

        let mut this = Self { entries, is_reported: !reports.tasks.is_empty() };
        for report in &reports.tasks {
            let Some(entry) = this.position(report.key, report.time).map(|at| &mut this.entries[at]) else { continue };
            let distance = |report: &TaskReport| report.time.abs_diff(entry.start);
            if entry.report.is_none_or(|other| distance(report) < distance(other)) {
                entry.report = Some(report);
            }
        }
        let unused = reports.tasks.len() - this.entries.iter().filter(|entry| entry.report.is_some()).count();
        device.stream(AicpuRecord::STREAM).account.leave_out(unused, LeftOut::UNLOGGED_TASK);
        this
    }

    /// The task with this key that ran nearest to a time.
    pub fn nearest(&self, key: TaskKey, time: i64) -> Option<Id<Task>> {
        self.position(key, time).map(|at| self.entries[at].task)
    }

    /// The communication tasks, by their end.
    pub fn by_end(&self, tasks: &[Task]) -> Vec<(Id<Task>, Option<&'a Details>)> {
        let wanted = self.entries.iter().filter(|entry| entry.report.is_some() || !self.is_reported);
        let mut found: Vec<_> = wanted.map(|entry| (entry.task, entry.report.map(|it| &it.details))).collect();
        found.sort_unstable_by_key(|&(task, _)| task);
        sort_by_key(&mut found, &|&(task, _)| tasks[task].end);
        found
    }

    fn position(&self, key: TaskKey, time: i64) -> Option<usize> {
        let id = short_id(key);
        let next = self.entries.partition_point(|entry| (entry.id, entry.start) < (id, time));
        let neighbours = next.saturating_sub(1)..self.entries.len().min(next + 1);
        neighbours.filter(|&at| self.entries[at].id == id).min_by_key(|&at| self.entries[at].start.abs_diff(time))
    }
}

/// The 950 logs no stream, and its task ids are unique on the device.
fn name_streams(device: &Device, reports: &[TaskReport], tasks: &mut [Task]) {
    let mut unnamed =
        tasks.iter_mut().filter(|task| task.device == device.id && task.key.stream().is_none()).peekable();
    if unnamed.peek().is_some() {
        let keys: HashMap<_, _> = reports.iter().map(|report| (report.key.task(), report.key)).collect();
        unnamed.for_each(|task| task.key = keys.get(&task.key.task()).copied().unwrap_or(task.key));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeated_id_means_the_task_that_ran_nearest() {
        let key = |task| TaskKey::new(3, task, None);
        let entry =
            |(index, (task, start))| Entry { id: short_id(key(task)), start, task: Id::new(index), report: None };
        let entries = [(7, 100), (7, 900), (8, 110)].into_iter().enumerate().map(entry).collect();
        let fed = FedTasks { entries, is_reported: true };
        let nearest = [(7, 0), (7, 400), (7, 600), (7, 2000), (8, 2000), (9, 100)]
            .map(|(task, time)| fed.nearest(key(task), time).map(Id::index));
        assert_eq!(nearest, [Some(0), Some(0), Some(1), Some(1), Some(2), None]);
    }
}
