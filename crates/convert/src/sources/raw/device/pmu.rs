//! `ffts_profile.data` to the counters of each task.

use npulake_format::Scheduler;
use npulake_format::device::{Core, StarsPmu};

use super::Runs;
use crate::activity::{Id, Task, TaskKey};
use crate::sorting::sort_by_key;
use crate::sources::raw::Device;
use crate::sources::raw::stream::Piece;

/// What one task's counters read on one kind of core.
#[derive(Debug, Clone, Copy)]
pub(in crate::sources::raw) struct Reading {
    pub task: Id<Task>,
    pub core: Core,
    /// The number of block records summed; 0 for the record of the whole kernel.
    pub blocks: u32,
    pub end: i64,
    pub cycles: u64,
    pub counters: [u64; 8],
}

impl Reading {
    /// Adds another block of the same task and kind of core.
    fn absorb(&mut self, other: &Self) -> bool {
        let is_same = (self.task, self.core) == (other.task, other.core) && self.blocks > 0 && other.blocks > 0;
        if is_same {
            self.blocks += other.blocks;
            self.cycles = self.cycles.saturating_add(other.cycles);
            self.counters.iter_mut().zip(other.counters).for_each(|(sum, count)| *sum = sum.saturating_add(count));
        }
        is_same
    }
}

/// A device's readings, by task. A record belongs to the run of its task during which it ended.
pub(in crate::sources::raw) fn read_counters(device: &Device, tasks: &[Task]) -> Vec<Reading> {
    let stream = device.stream(StarsPmu::STREAM);
    let is_task_based = device.sample.text("ai_core_profiling_mode") != Some("sample-based");
    if stream.is_empty() || !is_task_based || device.chip.scheduler() != Some(Scheduler::Stars) {
        return Vec::new();
    }
    let runs = Runs::new(device, tasks);
    let mut readings = stream.pieces(|piece: &Piece<StarsPmu>, readings: &mut Vec<Reading>| {
        let mut latest: Option<Id<Task>> = None;
        for record in piece.records() {
            let blocks = match record.header.function() {
                StarsPmu::KERNEL => 0,
                StarsPmu::BLOCK => 1,
                other => {
                    stream.account.lose(1, format!("of the unknown type {other}"));
                    continue;
                }
            };
            let (stream_id, task) = record.ids.unpack(device.id_mode);
            let (key, end) = (TaskKey::new(stream_id, task.into(), record.context()), device.ticks.ns(record.end_tick));
            // A kernel's blocks come together, so most records are for the task before.
            latest = latest.filter(|&task| runs.holds(task, key, end..=end)).or_else(|| runs.find(key, end..=end));
            let Some(task) = latest else {
                stream.account.skip(1, "of a task that is not in the task log");
                continue;
            };
            let core = if device.chip.has_split_cores() { record.core() } else { Core::Cube };
            let reading = Reading { task, core, blocks, end, cycles: record.cycles, counters: record.counters };
            if !readings.last_mut().is_some_and(|last| last.absorb(&reading)) {
                readings.push(reading);
            }
        }
    });
    sort_by_key(&mut readings, &|reading| (reading.task, reading.blocks > 0, reading.core == Core::Vector));
    readings.dedup_by(|next, first| first.absorb(next));
    readings
}
