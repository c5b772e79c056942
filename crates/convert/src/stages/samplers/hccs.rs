//! The HCCS process: `hccs`.

use itertools::Itertools;
use npulake_format::samplers::HccsLine;
use npulake_schemas::HccsSample;

use super::intervals::Interval;
use super::sampler::Sampler;
use crate::diagnostics::LeftOut;
use crate::output::Output;
use crate::sources::raw::Device;

pub(crate) fn write(device: &Device, out: &Output) {
    let sampler = Sampler::new(device, HccsLine::STREAM, device.monotonic);
    let mut totals = sampler.lines(|line| {
        let line = HccsLine::parse(line).ok_or(LeftOut::GARBLED)?;
        Ok((sampler.time(line.time)?, line))
    });
    totals.sort_by_key(|&(time_ns, _)| time_ns);

    let rows = totals.into_iter().tuple_windows().map(|((from_ns, before), (time_ns, after))| {
        let interval = Interval::between(from_ns, time_ns).ok_or(LeftOut::Skipped("that repeat a sample"))?;
        let rate = |before: u64, after: u64| {
            let bytes = after.checked_sub(before).ok_or(LeftOut::Skipped("after a reset of the counters"))?;
            Ok(interval.rate(bytes as f64))
        };
        Ok(HccsSample {
            device_id: sampler.device_id,
            time_ns,
            tx_bytes_per_s: rate(before.tx_bytes, after.tx_bytes)?,
            rx_bytes_per_s: rate(before.rx_bytes, after.rx_bytes)?,
        })
    });
    out.extend(sampler.keep(rows));
}
