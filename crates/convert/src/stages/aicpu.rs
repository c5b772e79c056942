//! `aicpu_nodes`.

use npulake_format::device::{AiCpuNode, AiCpuRun, IdWords, OldAiCpuNode};
use npulake_schemas::AiCpuNodeRow;

use crate::activity::{Activity, TaskKey};
use crate::diagnostics::Account;
use crate::output::Output;
use crate::sources::raw::{Recording, Runs};

/// The types of record in the same stream that are read as steps and as communication.
const READ_ELSEWHERE: [u32; 7] = [2, 4, 5, 10, 11, 12, 13];

pub(super) fn write(recording: &Recording, activity: &Activity, out: &Output) {
    for device in &recording.devices {
        let runs = Runs::new(device, &activity.tasks);
        let row = |ids: IdWords, run: AiCpuRun, account: &Account| {
            if run.start_tick == 0 || run.end_tick == 0 {
                account.skip(1, "of an operator that was not timed");
                return None;
            }
            // Alone among the 950's records, these still have a stream id and a 16-bit task id.
            let key = match device.chip.has_wide_task_ids() {
                true => TaskKey::new(ids.first, ids.second.into(), None),
                false => device.key_of(ids),
            };
            let span = device.span(run.start_tick, run.end_tick, account)?;
            let (start_ns, end_ns) = (*span.start(), *span.end());
            let found = runs.find(key, span);
            let task = found.map(|id| &activity.tasks[id]);
            let between = |start: u64, end: u64| i64::try_from(end.checked_sub(start)?).ok();
            let micros_between = |start, end| between(start, end)?.checked_mul(1000);
            Some(AiCpuNodeRow {
                device_id: device.id.into(),
                start_ns,
                end_ns,
                duration_ns: end_ns - start_ns,
                task_uid: found.map(i64::from),
                stream_id: task.map_or(key, |task| task.key).stream().map(i32::from),
                task_id: key.task()?.into(),
                name: task.and_then(|task| activity.operators[task.operator?].name),
                dispatch_ns: i64::from(run.dispatch_us) * 1000,
                compute_ns: micros_between(run.compute_start_us, run.copy_start_us),
                copy_ns: micros_between(run.copy_start_us, run.copy_end_us),
                total_ns: between(run.submit_tick, run.done_tick).map(|ticks| device.ticks.duration_ns(ticks)),
            })
        };

        let stream = device.stream(AiCpuNode::STREAM);
        out.extend(stream.records(|node: &AiCpuNode| match node.header.kind {
            AiCpuNode::KIND => row(node.ids, node.run, &stream.account),
            other => {
                stream.account.skip(usize::from(!READ_ELSEWHERE.contains(&other)), "of a type that is not decoded");
                None
            }
        }));
        let stream = device.stream(OldAiCpuNode::STREAM);
        out.extend(stream.records(|node: &OldAiCpuNode| row(node.ids, node.run, &stream.account)));
    }
}
