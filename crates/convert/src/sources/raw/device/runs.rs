//! Finds the run of a task that some other record of the device is about.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::sync::OnceLock;

use foldhash::HashMap;
use npulake_format::device::IdWords;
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

impl<'a> Runs<'a> {
    pub fn new(device: &'a Device, tasks: &'a [Task]) -> Self {
        Self { device, tasks, order: OnceLock::new() }
    }

    fn order(&self) -> &[(TaskKey, Id<Task>)] {
        self.order.get_or_init(|| {
            let own = Id::enumerate(self.tasks).filter(|(_, task)| task.device == self.device.id);
            let mut order: Vec<_> = own.map(|(id, task)| (as_recorded(self.device, task.key), id)).collect();
            // Not in parallel: a thread that helped could come back here, and wait for itself.
            order.sort_unstable();
            order
        })
    }

    /// The last run with a key that overlaps a span of time.
    pub fn find(&self, key: TaskKey, span: RangeInclusive<i64>) -> Option<Id<Task>> {
        let (key, order) = (as_recorded(self.device, key), self.order());
        let started = order
            .partition_point(|&(other, task)| other < key || other == key && self.tasks[task].start <= *span.end());
        Some(order[started.checked_sub(1)?].1).filter(|&task| self.holds(task, key, span))
    }

    /// Whether a run has this key and overlaps this span.
    #[inline]
    pub fn holds(&self, task: Id<Task>, key: TaskKey, span: RangeInclusive<i64>) -> bool {
        let task = &self.tasks[task];
        as_recorded(self.device, task.key) == key && task.start <= *span.end() && *span.start() <= task.end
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
                turns.entry(as_recorded(device, task.key.whole())).or_default().push_back(id);
            }
        }
        Self(turns)
    }

    pub fn take(&mut self, key: TaskKey) -> Option<Id<Task>> {
        self.0.get_mut(&key)?.pop_front()
    }
}

/// A task's key as the device's records have it.
#[inline]
pub(super) fn as_recorded(device: &Device, key: TaskKey) -> TaskKey {
    if device.chip.has_wide_task_ids() { key.without_stream() } else { key }
}

impl Device {
    /// The time between two ticks of a record. If there is no such time, the record is lost.
    pub fn span(&self, start_tick: u64, end_tick: u64, account: &Account) -> Option<RangeInclusive<i64>> {
        let (start, end) = (self.ticks.ns(start_tick), self.ticks.ns(end_tick));
        let is_sound = start <= end && self.is_plausible(start) && self.is_plausible(end);
        account.lose(usize::from(!is_sound), "with an impossible time");
        is_sound.then_some(start..=end)
    }

    /// The key of the task that a record names in these words.
    pub fn key_of(&self, ids: IdWords) -> TaskKey {
        if self.chip.has_wide_task_ids() {
            return TaskKey::of_wide_id(u32::from(ids.second) << 16 | u32::from(ids.first));
        }
        let (stream, task) = ids.unpack(self.id_mode);
        TaskKey::new(stream, task.into(), None)
    }
}
