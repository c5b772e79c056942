//! Each chip's PMU records to the counters of each task.

use npulake_format::device::{Core, HwtsPmu, StarsPmu, StarsPmuV6, TsCounters, TsRecord};
use npulake_format::{FromBytes, Scheduler};
use npulake_schemas::Texts;

use super::firmware::each_310_record;
use super::{Counters, Runs, Turns};
use crate::activity::{Activity, Id, Task, TaskKey};
use crate::diagnostics::{Account, LeftOut};
use crate::sorting::sort_by_key;
use crate::sources::raw::Device;
use crate::sources::raw::stream::Piece;

/// What one task's counters read on one kind of core.
#[derive(Debug, Clone, Copy)]
pub(super) struct Reading {
    pub task: Id<Task>,
    pub core: Core,
    /// The number of block records summed; 0 for the record of the whole kernel.
    pub blocks: u32,
    pub timing: Timing,
    pub counters: Counters,
}

/// What a record knows of its own time.
#[derive(Debug, Clone, Copy)]
pub(super) enum Timing {
    Unknown,
    EndedAt(i64),
    Lasted(i64),
}

impl Reading {
    /// Adds another block of the same task and kind of core.
    fn absorb(&mut self, other: &Self) -> bool {
        let is_same = (self.task, self.core) == (other.task, other.core) && self.blocks > 0 && other.blocks > 0;
        if is_same {
            self.blocks += other.blocks;
            self.counters.add(&other.counters);
        }
        is_same
    }
}

/// A device's readings, by task; of each, those of the whole kernel first.
pub(super) fn read_counters(device: &Device, activity: &Activity, texts: &Texts) -> Vec<Reading> {
    let in_turn = |records, core, stem| in_turn(records, core, device, activity, texts, &device.stream(stem).account);
    let mut readings = match device.chip.scheduler() {
        Some(Scheduler::Software) => in_turn(read_310(device), Core::Cube, TsRecord::STREAM),
        Some(Scheduler::Hwts) => [(HwtsPmu::STREAM, Core::Cube), (HwtsPmu::VECTOR_STREAM, Core::Vector)]
            .into_iter()
            .filter(|(stem, _)| !device.is_sampled(stem))
            .flat_map(|(stem, core)| in_turn(read_hwts(device, stem), core, stem))
            .collect(),
        _ if device.is_sampled(StarsPmu::STREAM) => Vec::new(),
        Some(Scheduler::Stars) => read_stars(device, &activity.tasks),
        Some(Scheduler::StarsV6) => read_950(device, &activity.tasks),
        None => Vec::new(),
    };
    sort_by_key(&mut readings, &|reading| (reading.task, reading.blocks > 0, reading.core));
    readings.dedup_by(|next, first| first.absorb(next));
    readings
}

/// A record belongs to the run of its task during which it ended.
fn read_stars(device: &Device, tasks: &[Task]) -> Vec<Reading> {
    let (stream, runs) = (device.stream(StarsPmu::STREAM), Runs::new(device, tasks));
    stream.pieces(|piece: &Piece<StarsPmu>, readings: &mut Vec<Reading>| {
        let mut latest: Option<Id<Task>> = None;
        for record in piece.records() {
            let Some(blocks) = blocks_in(record.header.function(), StarsPmu::KERNEL, &stream.account) else { continue };
            let (stream_id, task) = record.ids.unpack(device.id_mode);
            let (key, end) = (TaskKey::new(stream_id, task.into(), record.context()), device.ticks.ns(record.end_tick));
            // A kernel's blocks come together, so most records are for the task before.
            latest = latest.filter(|&task| runs.holds(task, key, end..=end)).or_else(|| runs.find(key, end..=end));
            let Some(task) = logged(latest, &stream.account) else { continue };
            let core = if device.chip.has_split_cores() { record.core() } else { Core::Cube };
            let counters = Counters::new(record.cycles, record.counters);
            let reading = Reading { task, core, blocks, timing: Timing::EndedAt(end), counters };
            if !readings.last_mut().is_some_and(|last| last.absorb(&reading)) {
                readings.push(reading);
            }
        }
    })
}

/// A MIX kernel has a record for each kind of core, so its blocks need no summing.
fn read_950(device: &Device, tasks: &[Task]) -> Vec<Reading> {
    let (stream, runs) = (device.stream(StarsPmu::STREAM), Runs::new(device, tasks));
    stream.records(|record: &StarsPmuV6| {
        let blocks = blocks_in(record.header.function(), StarsPmuV6::KERNEL, &stream.account).filter(|&it| it == 0)?;
        let run =
            runs.locate(TaskKey::of_wide_id(record.task), [record.start_tick, record.end_tick], &stream.account)?;
        let (task, timing) = (logged(run.task, &stream.account)?, Timing::Lasted(run.duration_ns));
        Some(Reading {
            task,
            core: record.core(),
            blocks,
            timing,
            counters: Counters::new(record.cycles, record.counters),
        })
    })
}

fn read_hwts(device: &Device, stem: &str) -> Vec<(TaskKey, Counters)> {
    device.stream(stem).records(|record: &HwtsPmu| {
        let key = TaskKey::of_short_ids(record.stream, record.task);
        Some((key, Counters::new(record.cycles, record.counters)))
    })
}

fn read_310(device: &Device) -> Vec<(TaskKey, Counters)> {
    let mut records = Vec::new();
    each_310_record(device, |tag, bytes| {
        if let (TsCounters::TAG, Ok((record, _))) = (tag, TsCounters::ref_from_prefix(bytes)) {
            let key = TaskKey::of_short_ids(record.stream, record.task);
            records.push((key, Counters::new(record.cycles, record.counters)));
        }
    });
    records
}

fn in_turn(
    records: Vec<(TaskKey, Counters)>,
    core: Core,
    device: &Device,
    activity: &Activity,
    texts: &Texts,
    account: &Account,
) -> Vec<Reading> {
    if records.is_empty() {
        return Vec::new();
    }
    let mut turns = Turns::new(device, activity, texts);
    let reading = |(key, counters)| {
        Some(Reading { task: logged(turns.take(key), account)?, core, blocks: 0, timing: Timing::Unknown, counters })
    };
    records.into_iter().filter_map(reading).collect()
}

/// 0 for the record of a whole kernel, 1 for a block's.
#[inline]
fn blocks_in(function: u8, kernel: u8, account: &Account) -> Option<u32> {
    if function != kernel && function != StarsPmu::BLOCK {
        account.lose(1, format!("of the unknown type {function}"));
        return None;
    }
    Some((function == StarsPmu::BLOCK).into())
}

#[inline]
fn logged(task: Option<Id<Task>>, account: &Account) -> Option<Id<Task>> {
    account.require(task, LeftOut::UNLOGGED_TASK)
}
