//! The CPU Usage process: `host_cpu`.

use std::collections::BTreeMap;

use npulake_format::host_usage::{ThreadStat, uptime_ns};
use npulake_schemas::{HostCpu, Text};

use super::{Misfit, Sample, each_sample};
use crate::output::Output;
use crate::sources::raw::Recording;

/// `USER_HZ`, on every system that CANN runs on.
const DEFAULT_JIFFIES_PER_S: f64 = 100.0;

#[derive(Default)]
struct Threads {
    time_ns: i64,
    uptime_ns: Option<u64>,
    by_id: BTreeMap<u32, Thread>,
}

struct Thread {
    name: Text,
    jiffies: u64,
    cpu: u16,
}

impl Sample for Threads {
    fn new(time_ns: i64) -> Self {
        Self { time_ns, ..Self::default() }
    }
}

pub(in crate::stages) fn write(Recording { host, .. }: &Recording, out: &Output) {
    let stream = host.stream(ThreadStat::STREAM);
    let jiffies_per_s = host.info.number("sysClockFreq").filter(|&rate| rate > 0.0).unwrap_or(DEFAULT_JIFFIES_PER_S);
    let cpu_count = host.info.number("cpuNums").filter(|&count| count > 0);

    let mut names = out.texts.cache();
    let add = |sample: &mut Threads, line: &str| {
        if let Some(ThreadStat { thread, name, jiffies, cpu }) = ThreadStat::parse(line) {
            sample.by_id.entry(thread).or_insert(Thread { name: names.intern(name), jiffies, cpu });
            return Ok(());
        }
        let uptime = uptime_ns(line).ok_or(Misfit::Unreadable)?;
        if *sample.uptime_ns.get_or_insert(uptime) == uptime { Ok(()) } else { Err(Misfit::OfNextSample) }
    };

    let (mut rows, mut previous) = (Vec::new(), Threads::default());
    each_sample(host, stream, add, |sample: Threads| {
        // Without a tick of the kernel's clock nothing can be measured yet, so the interval goes on.
        if sample.uptime_ns.is_none() || sample.uptime_ns == previous.uptime_ns {
            return;
        }
        let elapsed_ns = sample.uptime_ns.zip(previous.uptime_ns).and_then(|(now, before)| now.checked_sub(before));
        let row = |(&id, thread): (&u32, &Thread)| {
            let ran = thread.jiffies.checked_sub(previous.by_id.get(&id)?.jiffies)?;
            Some(HostCpu {
                time_ns: previous.time_ns,
                duration_ns: Some(sample.time_ns - previous.time_ns).filter(|&ns| ns > 0)?,
                thread_id: id.into(),
                thread_name: thread.name,
                cpu_id: thread.cpu.into(),
                busy_ratio: (ran as f64 * 1e9 / (elapsed_ns? as f64 * jiffies_per_s)).min(1.0),
                cpu_count,
            })
        };
        rows.extend(sample.by_id.iter().filter_map(row));
        previous = sample;
    });
    out.write_unsorted(&rows);
}
