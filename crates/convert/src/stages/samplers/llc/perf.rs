//! The 310's cache, which `perf stat` samples for either its bandwidth or its capacity.

use itertools::{Either, Itertools};
use npulake_format::samplers::{LlcRecord, PerfLine};
use npulake_schemas::LlcCapacitySample;

use super::{Sums, write_sums};
use crate::diagnostics::LeftOut;
use crate::output::Output;
use crate::sources::raw::Device;
use crate::stages::samplers::direction;
use crate::stages::samplers::sampler::{Sampler, amount, id};

/// The events of each direction: two kinds of access, and the hits among both.
const ACCESS_EVENTS: [&str; 3] = ["allocate", "noallocate", "hit"];

struct Count {
    sample: (i64, &'static str),
    /// Its place in [`ACCESS_EVENTS`].
    event: usize,
    count: i64,
}

pub(super) fn write(sampler: &Sampler, out: &Output) {
    let lines = sampler.lines(|line| {
        let line = PerfLine::parse(line).ok_or(LeftOut::GARBLED)?;
        let (time_ns, count) = (sampler.time(line.time)?, amount(line.count)?);
        if let Some(core) = line.event.strip_prefix("dsid") {
            let core_id = id(core.parse().map_err(|_| LeftOut::GARBLED)?)?;
            return Ok(Either::Left(LlcCapacitySample {
                device_id: sampler.device_id,
                time_ns,
                core_id,
                core_type: core_type(sampler.device, core_id),
                used_bytes: count * LlcRecord::LINE_BYTES,
            }));
        }
        let (is_write, event) = access_event(line.event).ok_or(LeftOut::Skipped("of an event that is not decoded"))?;
        Ok(Either::Right(Count { sample: (time_ns, direction(is_write)), event, count }))
    });
    let (capacity, mut counts): (Vec<_>, Vec<Count>) = lines.into_iter().partition_map(|line| line);
    out.extend(capacity);

    counts.sort_by_key(|count| count.sample);
    let sums = counts.chunk_by(|a, b| a.sample == b.sample).map(|counts| {
        let count = |event| counts.iter().rfind(|count| count.event == event).map(|count| count.count);
        let ((time_ns, direction), [allocating, other, hits]) = (counts[0].sample, [0, 1, 2].map(count));
        let accesses = allocating.zip(other).map(|(allocating, other)| allocating + other);
        let bytes = accesses.map(|lines| (lines * LlcRecord::LINE_BYTES) as f64);
        Sums { time_ns, cache_id: 0, direction, accesses, hits, bytes }
    });
    write_sums(sampler, sums.collect(), Some(sampler.device.elapsed.origin_ns()), out);
}

/// Whether an event is a write, and its place in [`ACCESS_EVENTS`].
fn access_event(name: &str) -> Option<(bool, usize)> {
    let (direction, event) = name.split_once('_').filter(|(direction, _)| ["read", "write"].contains(direction))?;
    Some((direction == "write", ACCESS_EVENTS.iter().position(|known| *known == event)?))
}

fn core_type(device: &Device, core_id: i32) -> Option<&'static str> {
    let is_listed =
        |key| device.info.text(key).is_some_and(|list| list.split(',').any(|it| it.trim().parse() == Ok(core_id)));
    let types = [("DeviceInfo/0/ctrl_cpu", "control"), ("DeviceInfo/0/ai_cpu", "ai")];
    types.into_iter().find(|(key, _)| is_listed(key)).map(|(_, name)| name)
}
