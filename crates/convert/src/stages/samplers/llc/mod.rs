//! The LLC process: `llc`, and on the 310 also `llc_capacity`.

mod perf;

use npulake_format::Chip;
use npulake_format::samplers::{LlcEvents, LlcRecord, LlcRecordV2, has_version_2};
use npulake_schemas::LlcSample;

use super::intervals::Place;
use super::sampler::{Sampler, amount, id};
use crate::diagnostics::{Decoded, LeftOut};
use crate::output::Output;
use crate::sorting::sort_by_key;
use crate::sources::raw::Device;

/// What the vendor counts for one event of traffic. It applies the line size twice.
const TRAFFIC_BYTES: i64 = LlcRecord::LINE_BYTES * LlcRecord::LINE_BYTES;

struct Count {
    time_ns: i64,
    cache_id: i32,
    event: u32,
    count: i64,
}

/// What one cache counted in one interval. A sum that lacks one of its events is unknown.
struct Sums {
    time_ns: i64,
    cache_id: i32,
    direction: &'static str,
    accesses: Option<i64>,
    hits: Option<i64>,
    bytes: Option<f64>,
}

pub(crate) fn write(device: &Device, out: &Output) {
    let elapsed = Sampler::new(device, LlcRecord::STREAM, device.elapsed);
    if device.chip == Chip::ASCEND_310 {
        return perf::write(&elapsed, out);
    }
    let Some(events) = device.sample.text("llc_profiling").and_then(LlcEvents::of_mode) else {
        return elapsed.account().remark("llc_profiling in sample.json is neither read nor write");
    };
    let mut counts = if has_version_2(&device.info) {
        let sampler = Sampler::in_unix_time(device, LlcRecord::STREAM);
        sampler.records(|it: &LlcRecordV2| decode(&sampler, it.time, it.cache, it.event, it.count.into()))
    } else {
        elapsed.records(|it: &LlcRecord| decode(&elapsed, it.time, it.cache, it.event, it.count))
    };

    let sample = |count: &Count| (count.time_ns, count.cache_id);
    sort_by_key(&mut counts, &sample);
    let sums = counts.chunk_by(|a, b| sample(a) == sample(b)).map(|counts| {
        let count = |event: &u32| counts.iter().rfind(|count| count.event == *event).map(|count| count.count);
        let sum = |events: &[u32]| events.iter().map(count).sum::<Option<i64>>();
        Sums {
            time_ns: counts[0].time_ns,
            cache_id: counts[0].cache_id,
            direction: events.mode,
            accesses: sum(&events.accesses),
            hits: sum(&events.hits),
            bytes: sum(&events.traffic).map(|traffic| traffic as f64 * TRAFFIC_BYTES as f64),
        }
    });
    write_sums(&elapsed, sums.collect(), None, out);
}

fn decode(sampler: &Sampler, time: u64, cache: u32, event: u32, count: u64) -> Decoded<Count> {
    let (time_ns, cache_id, event, count) = (sampler.time(time)?, id(cache)?, id(event)? as u32, amount(count)?);
    if cache_id >= caches(sampler.device.chip) {
        return Err(LeftOut::Skipped("of a cache that this chip does not have"));
    }
    Ok(Count { time_ns, cache_id, event, count })
}

fn caches(chip: Chip) -> i32 {
    match chip {
        Chip::ASCEND_310B | Chip(8 | 11) => 1,
        Chip::ASCEND_910B => 2,
        _ => 4,
    }
}

fn write_sums(sampler: &Sampler, sums: Vec<Sums>, counting_from_ns: Option<i64>, out: &Output) {
    let place = |it: &Sums| Place { time_ns: it.time_ns, series: 2 * it.cache_id + i32::from(it.direction == "write") };
    let rows = sampler.intervals(sums, counting_from_ns, place).map(|(sums, interval)| LlcSample {
        device_id: sampler.device_id,
        time_ns: sums.time_ns,
        cache_id: sums.cache_id,
        direction: sums.direction,
        accesses: sums.accesses,
        hits: sums.hits,
        hit_ratio: sums.hits.zip(sums.accesses.filter(|&all| all > 0)).map(|(hits, all)| hits as f64 / all as f64),
        throughput_bytes_per_s: interval.zip(sums.bytes).map(|(interval, bytes)| interval.rate(bytes)),
    });
    out.extend(rows.collect());
}
