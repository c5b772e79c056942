//! Pairs start and end logs into tasks.

use foldhash::{HashMap, HashSet};
use npulake_schemas::Text;

use crate::activity::{Id, Task, TaskKey};
use crate::diagnostics::{Account, LeftOut};
use crate::sorting::sort_by_key;
use crate::sources::raw::Device;

/// The end of a task whose end log has not been seen.
const UNFINISHED: i64 = i64::MIN;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Edge {
    Start,
    End,
}

/// A record of a task log, whatever the chip.
#[derive(Debug, Clone, Copy)]
pub(super) struct Log {
    pub time: i64,
    pub key: TaskKey,
    pub hardware_type: Text,
    /// `None` for a record that is no task's start or end.
    pub edge: Option<Edge>,
    /// The record's rolling count, if it takes part in one.
    pub count: Option<u8>,
}

/// Describes the jumps of the rolling count, the only trace of a task that lost both of its logs.
/// Only the 64-byte STARS log is known never to jump otherwise.
pub(super) fn count_jumps(logs: &[Log]) -> Option<String> {
    let counts = logs.windows(2).filter_map(|pair| pair[0].count.zip(pair[1].count));
    let jumps = counts.filter(|&(count, next)| (count + 1) % 16 != next).count();
    (jumps > 0).then(|| format!("records are missing at {jumps} place{}", if jumps == 1 { "" } else { "s" }))
}

/// The tasks, by start. An end belongs to the latest start with its key, so a lost log costs one
/// task and shifts no other.
pub(super) fn pair(mut logs: Vec<Log>, device: &Device, account: &Account) -> Vec<Task> {
    let before = logs.len();
    logs.retain(|log| log.edge.is_none() || device.is_plausible(log.time));
    account.leave_out(before - logs.len(), LeftOut::IMPOSSIBLE_TIME);
    sort_by_key(&mut logs, &|log| (log.time, log.edge, log.key.context().is_some()));

    let mut tasks: Vec<Task> = Vec::with_capacity(logs.len() / 2 + 1);
    // Each running task, with the task that it is a context of.
    let mut running: HashMap<TaskKey, (Id<Task>, Option<Id<Task>>)> = HashMap::default();
    let mut orphan_ends = Vec::new();
    for log in logs {
        match log.edge {
            Some(Edge::Start) => {
                let hardware_type = Some(log.hardware_type);
                let task = Task {
                    start: log.time,
                    end: UNFINISHED,
                    key: log.key,
                    device: device.id,
                    hardware_type,
                    ..Task::default()
                };
                let parent = log.key.context().and_then(|_| running.get(&log.key.whole())).map(|&(parent, _)| parent);
                running.insert(log.key, (Id::push(&mut tasks, task), parent));
            }
            Some(Edge::End) => match running.remove(&log.key) {
                Some((task, parent)) => {
                    tasks[task].end = log.time;
                    parent.inspect(|&parent| tasks[parent].is_parent = true);
                }
                None => orphan_ends.push(log),
            },
            None => {}
        }
    }

    report_orphan_ends(&orphan_ends, &tasks, account);
    report_unfinished(&tasks, account);
    let early = tasks.iter().take_while(|task| task.start < device.start_ns);
    account.leave_out(
        2 * early.filter(|task| (UNFINISHED + 1..device.start_ns).contains(&task.end)).count(),
        LeftOut::TOO_EARLY,
    );
    tasks.retain(|task| task.end >= device.start_ns);
    tasks
}

/// A stream may be in mid-task when the recording begins. Any later end without a start is a loss.
/// Tasks of unknown streams may run side by side, so they prove none.
fn report_orphan_ends(ends: &[Log], tasks: &[Task], account: &Account) {
    let mut first_starts: HashMap<Option<u16>, i64> = HashMap::default();
    let latest = ends.last().map_or(i64::MIN, |end| end.time);
    for task in tasks.iter().take_while(|task| task.start < latest).filter(|task| task.key.stream().is_some()) {
        first_starts.entry(task.key.stream()).or_insert(task.start);
    }
    let lost =
        ends.iter().filter(|end| first_starts.get(&end.key.stream()).is_some_and(|&first| first < end.time)).count();
    account.lose(lost, "ending a task whose start is lost");
    account.skip(ends.len() - lost, "ending a task that began before the recording");
}

/// A stream may be in mid-task when the recording ends. If it went on to another, the end is lost.
fn report_unfinished(tasks: &[Task], account: &Account) {
    let Some(first) = tasks.iter().position(|task| task.end == UNFINISHED) else { return };
    let mut last_of_stream: HashMap<Option<u16>, TaskKey> = HashMap::default();
    let mut went_on: HashSet<Option<u16>> = HashSet::default();
    for task in tasks[first..].iter().rev() {
        let stream = task.key.stream();
        if stream.is_some() && *last_of_stream.entry(stream).or_insert(task.key.whole()) != task.key.whole() {
            went_on.insert(stream);
        }
        match task.end {
            UNFINISHED if went_on.contains(&stream) => account.lose(1, "starting a task whose end is lost"),
            UNFINISHED => account.skip(1, "starting a task that outlasted the recording"),
            _ => {}
        }
    }
}
