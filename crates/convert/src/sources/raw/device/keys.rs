//! How each chip's records name a task.

use npulake_format::device::IdWords;

use crate::activity::TaskKey;
use crate::sources::raw::Device;

impl Device {
    /// The task that the scheduler names in these words.
    pub fn key_of(&self, ids: IdWords) -> TaskKey {
        if self.chip.has_wide_task_ids() {
            return TaskKey::of_wide_id(u32::from(ids.second) << 16 | u32::from(ids.first));
        }
        let (stream, task) = ids.unpack(self.id_mode);
        TaskKey::new(stream, task.into(), None)
    }

    /// The task that the AI CPU names in these words. Unlike the scheduler, it names a stream on the 950 too.
    pub fn aicpu_key_of(&self, first: u16, second: impl Into<u32>) -> TaskKey {
        match self.chip.has_wide_task_ids() {
            true => TaskKey::new(first, second.into(), None),
            false => self.key_of(IdWords { first, second: second.into() as u16, ..IdWords::default() }),
        }
    }

    /// A task's key as the scheduler's records have it.
    #[inline]
    pub(super) fn as_recorded(&self, key: TaskKey) -> TaskKey {
        if self.chip.has_wide_task_ids() { key.without_stream() } else { key }
    }
}
