//! The Fusion Task process: `fusion_tasks`.

use foldhash::HashMap;
use npulake_format::device::{SQE_TYPES_V6, StarsLog, StarsLogV6};
use npulake_schemas::FusionTask;

use crate::activity::{Activity, TaskKey};
use crate::output::Output;
use crate::sorting::sort_by_key;
use crate::sources::raw::{Device, Located, Recording, Runs};

pub(super) fn write(recording: &Recording, activity: &Activity, out: &Output) {
    for device in recording.devices.iter().filter(|device| device.chip.has_wide_task_ids()) {
        out.extend(parts(device, activity, out));
    }
}

/// Parts of one task run side by side, so an end belongs to the latest start on its own unit.
fn parts(device: &Device, activity: &Activity, out: &Output) -> Vec<FusionTask> {
    let (stream, runs) = (device.stream(StarsLog::STREAM), Runs::new(device, &activity.tasks));
    let mut logs = stream.records(|log: &StarsLogV6| {
        matches!(log.header.function(), StarsLogV6::PART_START | StarsLogV6::PART_END).then_some(*log)
    });
    sort_by_key(&mut logs, &|log| (log.tick, log.header.function()));

    let part = |start: &StarsLogV6, end: &StarsLogV6| {
        let Located { start_ns, end_ns, duration_ns, task, stream_id } =
            runs.locate(TaskKey::of_wide_id(start.task), [start.tick, end.tick], &stream.account)?;
        Some(FusionTask {
            device_id: device.id.into(),
            start_ns,
            end_ns,
            duration_ns,
            task_uid: task.map(i64::from),
            stream_id,
            task_id: start.task.into(),
            hardware_type: out.texts.intern(&SQE_TYPES_V6.or_number(start.header.high_field().into())),
            unit: start.unit().map(|(unit, _)| unit),
            accelerator_id: start.accelerator.into(),
            ccu_die_id: start.unit().and_then(|(_, die)| die).map(i32::from),
            mission_id: start.mission().map(i32::from),
        })
    };
    let (mut running, mut pairs) = (HashMap::default(), Vec::new());
    for log in &logs {
        let key = (log.task, log.unit(), log.mission());
        match log.header.function() {
            StarsLogV6::PART_START => drop(running.insert(key, log)),
            _ => pairs.extend(running.remove(&key).map(|start| (start, log))),
        }
    }
    stream.account.skip(logs.len() - 2 * pairs.len(), "of a fusion task's part with only one end inside the recording");
    pairs.into_iter().filter_map(|(start, end)| part(start, end)).collect()
}
