//! The Memory Usage process: `host_memory`.

use npulake_format::host_usage::MemorySample;
use npulake_schemas::HostMemory;

use crate::diagnostics::LeftOut;
use crate::output::Output;
use crate::sources::raw::Recording;

/// The capture does not state it. Some ARM kernels use 64 KiB.
const PAGE_BYTES: i64 = 4096;

pub(in crate::stages) fn write(Recording { host, .. }: &Recording, out: &Output) {
    let stream = host.stream(MemorySample::STREAM);
    let total_bytes = host.info.number("memoryTotal").filter(|&kb: &i64| kb > 0).and_then(|kb| kb.checked_mul(1024));
    let mut rows = Vec::new();
    stream.lines(|line| {
        let Some(sample) = MemorySample::parse(line) else { return stream.account.leave_out(1, LeftOut::GARBLED) };
        let time_ns = host.checked_ns(host.host_monotonic.ns(sample.time), &stream.account);
        let resident_bytes = i64::from(sample.resident_pages) * PAGE_BYTES;
        rows.extend(time_ns.map(|time_ns| HostMemory { time_ns, resident_bytes, total_bytes }));
    });
    out.write_unsorted(&rows);
}
