//! The DDR process: `ddr`.

use npulake_format::Scheduler;
use npulake_format::samplers::DdrRecord;
use npulake_schemas::DdrSample;

use super::direction;
use super::intervals::Place;
use super::sampler::{Sampler, id};
use crate::diagnostics::LeftOut;
use crate::output::Output;
use crate::sorting::sort_by_key;
use crate::sources::raw::Device;

/// One controller's part of a sample.
struct Share {
    is_write: bool,
    accesses: u32,
}

/// The sum over the controllers.
struct Total {
    time_ns: i64,
    is_write: bool,
    accesses: i64,
    controllers: usize,
}

pub(crate) fn write(device: &Device, out: &Output) {
    let sampler = Sampler::new(device, DdrRecord::STREAM, device.elapsed);
    let totals = totals(&sampler);
    let access_bytes = if device.chip.scheduler() == Some(Scheduler::Hwts) { 32 } else { 16 };

    // In a damaged stream, a sum with fewer parts than the others has lost one.
    let controllers = totals.iter().map(|total| total.controllers).max().filter(|_| sampler.account().is_damaged());
    let place = |it: &Total| Place { time_ns: it.time_ns, series: it.is_write.into() };
    let rows = sampler.intervals(totals, Some(device.elapsed.origin_ns()), place).map(|(total, interval)| {
        let is_whole = controllers.is_none_or(|all| total.controllers == all);
        let bytes = is_whole.then(|| total.accesses.saturating_mul(access_bytes));
        DdrSample {
            device_id: sampler.device_id,
            time_ns: total.time_ns,
            direction: direction(total.is_write),
            transferred_bytes: bytes,
            bandwidth_bytes_per_s: interval.zip(bytes).map(|(interval, bytes)| interval.rate(bytes as f64)),
        }
    });
    out.extend(rows.collect());
}

fn totals(sampler: &Sampler) -> Vec<Total> {
    let mut shares = sampler.unwrap_times(sampler.records(|record: &DdrRecord| {
        sampler.time(record.time.into()).and(id(record.controller))?;
        let is_write = id(record.direction)? != 0;
        match record.master {
            DdrRecord::ALL_MASTERS => Ok((record.time, Share { is_write, accesses: record.accesses })),
            _ => Err(LeftOut::Skipped("of a single master")),
        }
    }));
    let sample = |(time_ns, share): &(i64, Share)| (*time_ns, share.is_write);
    sort_by_key(&mut shares, &sample);
    let total = |shares: &[(i64, Share)]| {
        let (time_ns, is_write) = sample(&shares[0]);
        let accesses = shares.iter().map(|(_, share)| i64::from(share.accesses)).sum();
        Total { time_ns, is_write, accesses, controllers: shares.len() }
    };
    shares.chunk_by(|a, b| sample(a) == sample(b)).map(total).collect()
}
