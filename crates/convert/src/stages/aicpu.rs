//! `aicpu_nodes`.

use npulake_format::aicpu::{AicpuRecord, NodeRun, OldNode, Report};
use npulake_format::device::IdWords;
use npulake_schemas::AiCpuNodeRow;

use crate::activity::Activity;
use crate::diagnostics::{Account, LeftOut};
use crate::output::Output;
use crate::sources::raw::{Located, Recording, Runs};

pub(super) fn write(recording: &Recording, activity: &Activity, out: &Output) {
    for device in &recording.devices {
        let runs = Runs::new(device, &activity.tasks);
        let row = |ids: IdWords, run: NodeRun, account: &Account| {
            if run.start_tick == 0 || run.end_tick == 0 {
                account.skip(1, "of an operator that was not timed");
                return None;
            }
            let key = device.aicpu_key_of(ids.first, ids.second);
            let Located { start_ns, end_ns, duration_ns, task, stream_id } =
                runs.locate(key, [run.start_tick, run.end_tick], account)?;
            let between = |start: u64, end: u64| i64::try_from(end.checked_sub(start)?).ok();
            let micros_between = |start, end| between(start, end)?.checked_mul(1000);
            Some(AiCpuNodeRow {
                device_id: device.id.into(),
                start_ns,
                end_ns,
                duration_ns,
                task_uid: task.map(i64::from),
                stream_id,
                task_id: key.task()?.into(),
                name: task.and_then(|task| activity.name_of(task)),
                dispatch_ns: i64::from(run.dispatch_us) * 1000,
                compute_ns: micros_between(run.compute_start_us, run.copy_start_us),
                copy_ns: micros_between(run.copy_start_us, run.copy_end_us),
                total_ns: between(run.submit_tick, run.done_tick).map(|ticks| device.ticks.duration_ns(ticks)),
            })
        };

        let stream = device.stream(AicpuRecord::STREAM);
        out.extend(stream.records(|record: &AicpuRecord| {
            match stream.account.require(record.report(), LeftOut::UNKNOWN_TYPE)? {
                Report::Node(node) => row(node.ids, node.run, &stream.account),
                // The others are read as steps and as communication.
                _ => None,
            }
        }));
        let stream = device.stream(OldNode::STREAM);
        out.extend(stream.records(|node: &OldNode| row(node.ids, node.run, &stream.account)));
    }
}
