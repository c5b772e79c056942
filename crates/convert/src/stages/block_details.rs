//! The Block Detail process: `block_details`.

use npulake_format::device::{StarsPmu, StarsPmuV6};
use npulake_schemas::BlockDetail;

use crate::activity::{Activity, TaskKey};
use crate::output::Output;
use crate::sources::raw::{Recording, Runs};

pub(super) fn write(recording: &Recording, activity: &Activity, out: &Output) {
    for device in recording.devices.iter().filter(|it| it.chip.has_wide_task_ids() && !it.is_sampled(StarsPmu::STREAM))
    {
        let (stream, runs) = (device.stream(StarsPmu::STREAM), Runs::new(device, &activity.tasks));
        out.extend(stream.records(|record: &StarsPmuV6| {
            (record.header.function() == StarsPmu::BLOCK).then_some(())?;
            let span = device.span(record.start_tick, record.end_tick, &stream.account)?;
            let (start_ns, end_ns) = (*span.start(), *span.end());
            let task = runs.find(TaskKey::of_wide_id(record.task), span);
            Some(BlockDetail {
                device_id: device.id.into(),
                start_ns,
                end_ns,
                duration_ns: end_ns - start_ns,
                task_uid: task.map(i64::from),
                stream_id: task.and_then(|task| activity.tasks[task].key.stream()).map(i32::from),
                task_id: record.task.into(),
                core: record.core().name(),
                core_id: record.core_id.into(),
                block_id: record.block.into(),
                sub_block_id: record.sub_block.into(),
                cycles: record.cycles.try_into().ok(),
            })
        }));
    }
}
