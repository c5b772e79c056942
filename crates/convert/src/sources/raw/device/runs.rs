//! Finds the run of a task that some other record of the device is about.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::sync::OnceLock;

use foldhash::HashMap;
use npulake_schemas::Texts;

use crate::activity::{Activity, Id, Task, TaskKey};
use crate::diagnostics::Account;
use crate::sources::raw::Device;

/// For records that have a time: one device's tasks, by key and start.
pub(crate) struct Runs<'a> {
    device: &'a Device,
    tasks: &'a [Task],
    /// Sorted when first needed: most captures lack most kinds of record.
    order: OnceLock<Vec<(TaskKey, Id<Task>)>>,
}

/// When a record's work ran, and as a part of which task.
pub(crate) struct Located {
    pub start_ns: i64,
    pub end_ns: i64,
    pub duration_ns: i64,
    pub task: Option<Id<Task>>,
    /// The task's stream, or else the one that the record names.
    pub stream_id: Option<i32>,
}

impl<'a> Runs<'a> {
    pub fn new(device: &'a Device, tasks: &'a [Task]) -> Self {
        Self { device, tasks, order: OnceLock::new() }
    }

    fn order(&self) -> &[(TaskKey, Id<Task>)] {
        self.order.get_or_init(|| {
            let own = Id::enumerate(self.tasks).filter(|(_, task)| task.device == self.device.id);
            let mut order: Vec<_> = own.map(|(id, task)| (self.device.as_recorded(task.key), id)).collect();
            // Not in parallel: a thread that helped could come back here, and wait for itself.
            order.sort_unstable();
            order
        })
    }

    /// The last run with a key that overlaps a span of time.
    pub fn find(&self, key: TaskKey, span: RangeInclusive<i64>) -> Option<Id<Task>> {
        let (key, order) = (self.device.as_recorded(key), self.order());
        let started = order
            .partition_point(|&(other, task)| other < key || other == key && self.tasks[task].start <= *span.end());
        Some(order[started.checked_sub(1)?].1).filter(|&task| self.holds(task, key, span))
    }

    /// Places a record that has a start tick and an end tick. If they are impossible, it is lost.
    pub fn locate(&self, key: TaskKey, ticks: [u64; 2], account: &Account) -> Option<Located> {
        let [start_ns, end_ns] = ticks.map(|tick| self.device.ticks.ns(tick));
        let duration_ns = self.device.span_ns(start_ns, end_ns, account)?;
        let task = self.find(key, start_ns..=end_ns);
        let stream_id = task.map_or(key, |task| self.tasks[task].key).stream().map(i32::from);
        Some(Located { start_ns, end_ns, duration_ns, task, stream_id })
    }

    /// Whether a run has this key and overlaps this span.
    #[inline]
    pub fn holds(&self, task: Id<Task>, key: TaskKey, span: RangeInclusive<i64>) -> bool {
        let task = &self.tasks[task];
        self.device.as_recorded(task.key) == key && task.start <= *span.end() && *span.start() <= task.end
    }
}

/// For records that have no time: the n-th with a key is taken for the n-th AI Core kernel with it.
pub(crate) struct Turns(HashMap<TaskKey, VecDeque<Id<Task>>>);

impl Turns {
    pub fn new(device: &Device, activity: &Activity, texts: &Texts) -> Self {
        let on_ai_cpu = Some(texts.intern("KERNEL_AICPU"));
        let mut turns: HashMap<_, VecDeque<_>> = HashMap::default();
        for (id, task, _) in activity.kernels() {
            if task.device == device.id && task.runtime_type != on_ai_cpu {
                turns.entry(device.as_recorded(task.key.whole())).or_default().push_back(id);
            }
        }
        Self(turns)
    }

    pub fn take(&mut self, key: TaskKey) -> Option<Id<Task>> {
        self.0.get_mut(&key)?.pop_front()
    }
}
