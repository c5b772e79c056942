//! `devices`.

use npulake_format::device::Core;
use npulake_schemas::DeviceRow;

use crate::output::Output;
use crate::sources::raw::Device;

pub(super) fn write(device: &Device, out: &Output) {
    out.extend(vec![DeviceRow {
        device_id: device.id.into(),
        start_ns: Some(device.start_ns),
        end_ns: device.end_ns,
        cube_cores: device.cores(Core::Cube).map(|count| count as i32),
        vector_cores: device.cores(Core::Vector).map(|count| count as i32),
        rated_frequency_mhz: device.rated_mhz(),
        counter_mhz: device.info.number("DeviceInfo/0/hwts_frequency"),
        counter_zero_ns: Some(device.ticks.ns(0)),
        metric_group: device.sample.text("ai_core_metrics").map(String::from),
    }]);
}
