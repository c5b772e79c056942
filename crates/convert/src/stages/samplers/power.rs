//! The AI Core Freq and Voltage Info processes up to the 910B: `core_frequency` and `voltage`.

use npulake_format::device::PowerRecord;
use npulake_format::samplers::VOLTAGE_RAILS;
use npulake_schemas::{CoreFrequency, Voltage};

use crate::output::Output;
use crate::sources::raw::Device;

pub(crate) fn write(device: &Device, out: &Output) {
    let stems = [PowerRecord::FREQUENCY_STREAM, PowerRecord::INFO_STREAM];
    let Some(stem) = stems.into_iter().find(|stem| !device.stream(stem).is_empty()) else { return };
    let device_id = device.id.into();

    let frequency = |(time_ns, frequency_mhz)| CoreFrequency { device_id, time_ns, die_id: None, frequency_mhz };
    out.extend(steps(device, stem, PowerRecord::FREQUENCY, device.rated_mhz()).map(frequency).collect());
    for (kind, rail) in VOLTAGE_RAILS {
        let voltage = |(time_ns, voltage_mv)| Voltage { device_id, time_ns, rail, voltage_mv };
        out.extend(steps(device, PowerRecord::INFO_STREAM, kind, None).map(voltage).collect());
    }
}

/// A quantity's value at the device's start, and each change since.
fn steps(device: &Device, stem: &str, kind: u32, rated: Option<f64>) -> impl Iterator<Item = (i64, f64)> + use<> {
    let mut history = device.power_changes(stem, kind);
    let started = device.ticks.origin_ns();
    let mut changes = history.split_off(history.partition_point(|&(time, _)| time < started));

    let impossible = changes.extract_if(.., |(time, _)| !device.is_plausible(*time)).count();
    if impossible > 0 {
        device.stream(stem).account.damage("a change has an impossible time");
    }
    let first = history.last().map(|&(_, value)| value).or(rated);
    first.map(|value| (started, value)).into_iter().chain(changes)
}
