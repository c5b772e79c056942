//! The AI Core Freq process: `core_frequency`.

use npulake_format::device::PowerRecord;
use npulake_schemas::CoreFrequency;

use crate::output::Output;
use crate::sources::raw::Device;

pub(super) fn write(device: &Device, out: &Output) {
    let stems = [PowerRecord::FREQUENCY_STREAM, PowerRecord::INFO_STREAM];
    let Some(stem) = stems.into_iter().find(|stem| !device.stream(stem).is_empty()) else { return };
    let changes = device.power_changes(stem, PowerRecord::FREQUENCY);

    // History only tells the value at the device's start.
    let started = device.ticks.origin_ns();
    let (history, changes) = changes.split_at(changes.partition_point(|&(time, _)| time < started));
    let first = history.last().map(|&(_, mhz)| mhz).or(device.rated_mhz()).map(|mhz| (started, mhz));
    let steps = first.iter().chain(changes).filter(|(time, _)| device.is_plausible(*time));
    let row =
        |&(time_ns, frequency_mhz)| CoreFrequency { device_id: device.id.into(), time_ns, die_id: None, frequency_mhz };
    out.extend(steps.map(row).collect());
}
