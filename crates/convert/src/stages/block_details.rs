//! The Block Detail process: `block_details`.

use npulake_format::device::{StarsPmu, StarsPmuV6};
use npulake_schemas::BlockDetail;

use crate::activity::{Activity, TaskKey};
use crate::output::Output;
use crate::sources::raw::{Located, Recording, Runs};

pub(super) fn write(recording: &Recording, activity: &Activity, out: &Output) {
    for device in recording.devices.iter().filter(|it| it.chip.has_wide_task_ids() && !it.is_sampled(StarsPmu::STREAM))
    {
        let (stream, runs) = (device.stream(StarsPmu::STREAM), Runs::new(device, &activity.tasks));
        out.extend(stream.records(|record: &StarsPmuV6| {
            (record.header.function() == StarsPmu::BLOCK).then_some(())?;
            let Located { start_ns, end_ns, duration_ns, task, stream_id } =
                runs.locate(TaskKey::of_wide_id(record.task), [record.start_tick, record.end_tick], &stream.account)?;
            Some(BlockDetail {
                device_id: device.id.into(),
                start_ns,
                end_ns,
                duration_ns,
                task_uid: task.map(i64::from),
                stream_id,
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
