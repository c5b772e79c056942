//! `hwts.data` to tasks.

use npulake_format::device::{HWTS_TYPES, HwtsLog};
use npulake_schemas::Texts;

use super::pairing::{Edge, Log, count_jumps, pair};
use crate::activity::{Task, TaskKey};
use crate::codes::Codes;
use crate::sources::raw::Device;

pub(super) fn read_tasks(device: &Device, stem: &str, texts: &Texts) -> Vec<Task> {
    let types = Codes::new(HWTS_TYPES, texts);
    let stream = device.stream(stem);
    let logs = stream.records(|record: &HwtsLog| {
        let edge = match record.function() {
            HwtsLog::TASK_START => Some(Edge::Start),
            HwtsLog::TASK_END => Some(Edge::End),
            _ => None,
        };
        Some(Log {
            time: device.ticks.ns(record.tick),
            key: TaskKey::of_short_ids(record.stream, record.task),
            hardware_type: types.or_number(record.task_type),
            edge,
            count: Some(record.count()),
        })
    });
    stream.account.skip(logs.iter().filter(|log| log.edge.is_none()).count(), "of a single block");
    count_jumps(&logs).into_iter().for_each(|jumps| stream.account.remark(jumps));
    pair(logs, device, &stream.account)
}
