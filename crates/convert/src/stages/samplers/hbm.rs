//! The HBM process: `hbm`.

use npulake_format::samplers::{HbmRecord, HbmRecordV2, has_version_2};
use npulake_schemas::HbmSample;

use super::direction;
use super::intervals::Place;
use super::sampler::{Sampler, amount, id};
use crate::diagnostics::Decoded;
use crate::output::Output;
use crate::sources::raw::Device;

struct Traffic {
    time_ns: i64,
    unit_id: i32,
    is_write: bool,
    bytes: i64,
}

pub(crate) fn write(device: &Device, out: &Output) {
    let sampler;
    let traffic = if has_version_2(&device.info) {
        sampler = Sampler::in_unix_time(device, HbmRecord::STREAM);
        sampler.records(|it: &HbmRecordV2| decode(sampler.time(it.time)?, it.unit, it.direction, it.accesses))
    } else {
        sampler = Sampler::new(device, HbmRecord::STREAM, device.elapsed);
        sampler.records(|it: &HbmRecord| decode(sampler.time(it.time)?, it.unit, it.direction, it.accesses))
    };

    let place = |it: &Traffic| Place { time_ns: it.time_ns, series: 2 * it.unit_id + i32::from(it.is_write) };
    let rows = sampler.intervals(traffic, None, place).map(|(traffic, interval)| HbmSample {
        device_id: sampler.device_id,
        time_ns: traffic.time_ns,
        unit_id: traffic.unit_id,
        direction: direction(traffic.is_write),
        transferred_bytes: Some(traffic.bytes),
        bandwidth_bytes_per_s: interval.map(|interval| interval.rate(traffic.bytes as f64)),
    });
    out.extend(rows.collect());
}

fn decode(time_ns: i64, unit: u32, direction: u32, accesses: u64) -> Decoded<Traffic> {
    let bytes = amount(accesses.saturating_mul(HbmRecord::ACCESS_BYTES))?;
    Ok(Traffic { time_ns, unit_id: id(unit)?, is_write: id(direction)? != 0, bytes })
}
