//! The AI Core Utilization process of sample-based mode: `core_samples` and `core_metrics`.

use std::collections::BTreeMap;

use npulake_format::Scheduler;
use npulake_format::device::{Core, CoreSample, CoreSampleV6, HwtsPmu, StarsPmu};
use npulake_schemas::{CoreMetric, CoreSampleRow};

use crate::diagnostics::LeftOut;
use crate::output::Output;
use crate::sorting::sort_by_key;
use crate::sources::raw::{Counters, Device};

/// A sample, whatever the chip.
struct Sample {
    time: i64,
    core: Core,
    core_id: u8,
    counters: Counters,
}

pub(super) fn write(device: &Device, out: &Output) {
    let mut samples = read(device, StarsPmu::STREAM, |id| device.chip.sampled_core(id));
    samples.extend(read(device, HwtsPmu::STREAM, |_| Core::Cube));
    samples.extend(read(device, HwtsPmu::VECTOR_STREAM, |_| Core::Vector));
    if samples.is_empty() {
        return;
    }
    sort_by_key(&mut samples, &|sample| sample.time);

    let rated_mhz = device.rated_mhz();
    let configured_ns = |core| {
        let key = if core == Core::Cube { "aicore_sampling_interval" } else { "aiv_sampling_interval" };
        device.sample.number::<f64>(key).map(|ms| (ms * 1e6) as i64)
    };
    // Each core's last sample's time, and its sums.
    let mut cores: BTreeMap<(Core, u8), (Option<i64>, Counters)> = BTreeMap::new();
    let rows = samples.into_iter().map(|Sample { time, core, core_id, counters }| {
        let (last, sums) = cores.entry((core, core_id)).or_default();
        sums.add(&counters);
        let interval_ns = last.replace(time).map(|last| time - last).or_else(|| configured_ns(core));
        let offered = interval_ns.filter(|&ns| ns > 0).zip(rated_mhz).map(|(ns, mhz)| ns as f64 / 1000.0 * mhz);
        CoreSampleRow {
            device_id: device.id.into(),
            time_ns: time,
            core: core.name(),
            core_id: core_id.into(),
            interval_ns,
            cycles: counters.cycles.try_into().ok(),
            utilization: offered.map(|offered| counters.cycles as f64 / offered),
        }
    });
    out.extend(rows.collect());

    let meters = [Core::Cube, Core::Vector].map(|core| device.meters(core));
    let metrics = cores.iter().flat_map(|(&(core, core_id), (_, sums))| {
        meters[core as usize].iter().filter_map(move |meter| {
            Some(CoreMetric {
                device_id: device.id.into(),
                core: core.name(),
                core_id: core_id.into(),
                metric: out.texts.intern(&meter.metric.name),
                value: meter.read(&sums.events, Some(sums.cycles as f64), rated_mhz)?,
                unit: meter.metric.formula.unit(),
            })
        })
    });
    out.extend(metrics.collect());
}

fn read(device: &Device, stem: &str, core_of: impl Fn(u8) -> Core + Sync) -> Vec<Sample> {
    let stream = device.stream(stem);
    if !device.is_sampled(stem) {
        return Vec::new();
    }
    let sample = |mode: u8, time: i64, core_id: u8, counters: Counters| {
        stream.account.require((mode != 0).then_some(()), LeftOut::Skipped("of padding"))?;
        Some(Sample { time: device.checked_ns(time, &stream.account)?, core: core_of(core_id), core_id, counters })
    };
    if device.chip.scheduler() == Some(Scheduler::StarsV6) {
        stream.records(|it: &CoreSampleV6| {
            sample(it.mode, device.ticks.ns(it.tick), it.core_id, Counters::new(it.cycles, it.counters))
        })
    } else {
        stream.records(|it: &CoreSample| {
            sample(it.mode, device.monotonic.ns(it.time), it.core_id, Counters::new(it.cycles, it.counters))
        })
    }
}
