//! What the AI CPU reports about communication.

use npulake_format::aicpu::{AicpuRecord, MainStreamTask, Report};
use npulake_schemas::{Mc2Phase, Texts};

use super::details::{Decoder, Details, Summary, known};
use super::turns;
use crate::activity::TaskKey;
use crate::sources::raw::{Device, Piece, Recording};

#[derive(Default)]
pub(super) struct Reports {
    pub tasks: Vec<TaskReport>,
    /// By the kernel's stream, and then by time.
    pub ops: Vec<OpReport>,
    /// Likewise.
    pub bounds: Vec<Bound>,
    pub turns: Vec<Mc2Phase>,
}

/// A task that the AI CPU put on a stream.
pub(super) struct TaskReport {
    pub time: i64,
    pub key: TaskKey,
    pub details: Details,
}

/// The HCCL operator that the kernel running at this time expands.
pub(super) struct OpReport {
    pub stream: u16,
    pub time: i64,
    pub summary: Summary,
    pub group_size: Option<i32>,
}

/// The first or last task that the kernel running at this time put on its operator's main stream.
pub(super) struct Bound {
    pub stream: u16,
    pub time: i64,
    pub task: TaskKey,
    pub is_first: bool,
}

enum Item {
    Task(TaskReport),
    Op(OpReport),
    Bound(Bound),
    Turn(Mc2Phase),
}

pub(super) fn read(device: &Device, recording: &Recording, texts: &Texts) -> Reports {
    let stream = device.stream(AicpuRecord::STREAM);
    let items = stream.pieces(|piece: &Piece<AicpuRecord>, items| {
        let mut decoder = Decoder::new(recording, texts);
        let time_of = |tick: u64| device.checked_ns(device.ticks.ns(tick), &stream.account);
        for record in piece.records() {
            let reported = || time_of(record.header.stamp);
            match record.report() {
                Some(Report::HcclTaskPair(pair)) => items.extend(pair.tasks().filter_map(|task| {
                    let (time, key) = (time_of(task.tick)?, device.aicpu_key_of(task.stream, task.task));
                    Some(Item::Task(TaskReport { time, key, details: decoder.task(&task.details()) }))
                })),
                Some(Report::HcclTask(task)) => items.extend(reported().map(|time| {
                    let key = device.aicpu_key_of(task.stream, task.task);
                    Item::Task(TaskReport { time, key, details: decoder.task(&task.details) })
                })),
                Some(Report::HcclOp(op)) => items.extend(reported().and_then(|time| {
                    let summary = decoder.op(&op.details, &stream.account)?;
                    let stream = device.aicpu_key_of(op.stream, op.task).stream()?;
                    Some(Item::Op(OpReport { stream, time, summary, group_size: known(op.group_size) }))
                })),
                Some(Report::MainStreamTask(it)) if it.position <= MainStreamTask::LAST => {
                    let [kernel, task] = [it.kernel, it.task].map(|ids| device.aicpu_key_of(ids.first, ids.second));
                    let is_first = it.position == MainStreamTask::FIRST;
                    let bound = |(stream, time)| Item::Bound(Bound { stream, time, task, is_first });
                    items.extend(kernel.stream().zip(reported()).map(bound));
                }
                Some(other) => items.extend(turns::phases(other, device, &stream.account).into_iter().map(Item::Turn)),
                None => {}
            }
        }
    });

    let mut reports = Reports::default();
    for item in items {
        match item {
            Item::Task(task) => reports.tasks.push(task),
            Item::Op(op) => reports.ops.push(op),
            Item::Bound(bound) => reports.bounds.push(bound),
            Item::Turn(phase) => reports.turns.push(phase),
        }
    }
    reports.ops.sort_by_key(|op| (op.stream, op.time));
    reports.bounds.sort_by_key(|bound| (bound.stream, bound.time));
    reports
}
