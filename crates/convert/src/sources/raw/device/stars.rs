//! `stars_soc.data` to tasks.

use npulake_format::Names;
use npulake_format::device::{CONTEXT_TYPES, SQE_TYPES, StarsLog};
use npulake_schemas::{Text, Texts};

use super::pairing::{Edge, Log, pair};
use crate::activity::{Task, TaskKey};
use crate::diagnostics::Account;
use crate::sources::raw::Device;

pub(super) fn read_tasks(device: &Device, texts: &Texts) -> Vec<Task> {
    let names =
        |names: Names| -> Vec<Text> { (0..=u8::MAX).map(|code| texts.intern(&names.or_number(code.into()))).collect() };
    let (sqe_types, context_types) = (names(SQE_TYPES), names(CONTEXT_TYPES));

    let stream = device.stream(StarsLog::STREAM);
    let logs = stream.records(|record: &StarsLog| {
        let whole = (None, sqe_types[usize::from(record.header.high_field())]);
        let context = (Some(record.context), context_types[usize::from(record.context_type)]);
        let (edge, (context, hardware_type)) = match record.header.function() {
            StarsLog::TASK_START => (Some(Edge::Start), whole),
            StarsLog::TASK_END => (Some(Edge::End), whole),
            StarsLog::CONTEXT_START => (Some(Edge::Start), context),
            StarsLog::CONTEXT_END => (Some(Edge::End), context),
            other => {
                stream.account.lose(1, format!("of the unknown type {other}"));
                (None, whole)
            }
        };
        let (stream_id, task) = record.stream_and_task(device.id_mode);
        let key = TaskKey::new(stream_id, task.into(), context);
        Some(Log { time: device.ticks.ns(record.tick), key, hardware_type, edge, count: record.header.count() })
    });
    report_jumps(&logs, &stream.account);
    pair(logs, device, &stream.account)
}

/// The rolling count is the only trace of a task that lost both of its logs.
fn report_jumps(logs: &[Log], account: &Account) {
    let jumps = logs.windows(2).filter(|pair| (pair[0].count + 1) % 16 != pair[1].count).count();
    if jumps > 0 {
        account.damage(format!("records are missing at {jumps} place{}", if jumps == 1 { "" } else { "s" }));
    }
}
