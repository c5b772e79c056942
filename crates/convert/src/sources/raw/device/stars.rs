//! `stars_soc.data` to tasks.

use foldhash::HashMap;
use npulake_format::device::{CONTEXT_TYPES, SQE_TYPES, SQE_TYPES_V6, StarsHeader, StarsLog, StarsLogV6};
use npulake_format::host::TaskTrack;
use npulake_schemas::Texts;

use super::pairing::{Edge, Log, count_jumps, pair};
use crate::activity::{Task, TaskKey};
use crate::codes::Codes;
use crate::diagnostics::Account;
use crate::sources::raw::{Device, Directory};

/// The 910B and the 310B.
pub(super) fn read_tasks(device: &Device, texts: &Texts) -> Vec<Task> {
    let (sqe_types, context_types) = (Codes::new(SQE_TYPES, texts), Codes::new(CONTEXT_TYPES, texts));
    let stream = device.stream(StarsLog::STREAM);
    let logs = stream.records(|record: &StarsLog| {
        let of_context = |edge| (Some(edge), Some(record.context), context_types.or_number(record.context_type));
        let (edge, context, hardware_type) = match record.header.function() {
            StarsLog::CONTEXT_START => of_context(Edge::Start),
            StarsLog::CONTEXT_END => of_context(Edge::End),
            _ => (task_edge(record.header, &stream.account), None, sqe_types.or_number(record.header.high_field())),
        };
        let (stream_id, task) = record.stream_and_task(device.id_mode);
        let key = TaskKey::new(stream_id, task.into(), context);
        Some(Log { time: device.ticks.ns(record.tick), key, hardware_type, edge, count: count(record.header) })
    });
    count_jumps(&logs).into_iter().for_each(|jumps| stream.account.damage(jumps));
    pair(logs, device, &stream.account)
}

/// The 950, whose logs name no stream: the host's record of the task does.
pub(super) fn read_wide_tasks(device: &Device, host: &Directory, texts: &Texts) -> Vec<Task> {
    let stream_of_task = |track: &TaskTrack| {
        let runs_here = track.npu() == Some(device.id) && track.runtime_type != TaskTrack::FLIP;
        runs_here.then(|| (track.wide_task(), track.stream))
    };
    let streams: HashMap<u32, u16> = host.stream(TaskTrack::STREAM).records(stream_of_task).into_iter().collect();

    let sqe_types = Codes::new(SQE_TYPES_V6, texts);
    let stream = device.stream(StarsLog::STREAM);
    let logs = stream.records(|&StarsLogV6 { header, task, tick, .. }| {
        let edge = match header.function() {
            // They are rows of `fusion_tasks`.
            StarsLogV6::PART_START | StarsLogV6::PART_END => None,
            StarsLogV6::BLOCK_START | StarsLogV6::BLOCK_END => {
                stream.account.skip(1, "of a single block");
                None
            }
            _ => task_edge(header, &stream.account),
        };
        let key = streams.get(&task).map_or(TaskKey::of_wide_id(task), |&stream| TaskKey::new(stream, task, None));
        let hardware_type = sqe_types.or_number(header.high_field());
        Some(Log { time: device.ticks.ns(tick), key, hardware_type, edge, count: count(header) })
    });
    count_jumps(&logs).into_iter().for_each(|jumps| stream.account.remark(jumps));
    pair(logs, device, &stream.account)
}

#[inline]
fn task_edge(header: StarsHeader, account: &Account) -> Option<Edge> {
    match header.function() {
        StarsLog::TASK_START => Some(Edge::Start),
        StarsLog::TASK_END => Some(Edge::End),
        _ if header.is_sample() => None,
        other => {
            account.lose(1, format!("of the unknown type {other}"));
            None
        }
    }
}

fn count(header: StarsHeader) -> Option<u8> {
    (!header.is_sample()).then(|| header.count())
}
