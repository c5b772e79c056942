//! The Disk Usage process: `host_disk`.

use npulake_format::host_usage::DiskSample;
use npulake_schemas::HostDisk;

use super::pass_over;
use crate::diagnostics::LeftOut;
use crate::output::Output;
use crate::sources::raw::Recording;

pub(in crate::stages) fn write(Recording { host, .. }: &Recording, out: &Output) {
    let stream = host.stream(DiskSample::STREAM);
    // A sample's place is its time, so one that is unreadable keeps its place.
    let (mut samples, mut start) = (Vec::new(), None);
    stream.lines(|line| match DiskSample::start_time(line) {
        Some(time) => start = Some(host.host_monotonic.ns(time)),
        None if DiskSample::is_sample(line) => samples.push(DiskSample::parse(line)),
        None => pass_over(line, "of headings and totals", &stream.account),
    });
    stream.account.leave_out(samples.iter().filter(|sample| sample.is_none()).count(), LeftOut::GARBLED);

    let hz = host.sample.number("host_disk_freq").filter(|&hz: &f64| hz > 0.0);
    let Some((start_ns, hz)) = start.zip(hz) else {
        let reason = "without a time: it takes a start_time line, and host_disk_freq in sample.json";
        return stream.account.lose(samples.iter().flatten().count(), reason);
    };
    let row = |(index, sample): (usize, Option<DiskSample>)| {
        let DiskSample { read, written, waits } = sample?;
        Some(HostDisk {
            time_ns: host.checked_ns(start_ns.saturating_add((index as f64 * 1e9 / hz) as i64), &stream.account)?,
            read_bytes_per_s: read,
            write_bytes_per_s: written,
            swap_in_ratio: waits.map(|(percent, _)| percent / 100.0),
            io_wait_ratio: waits.map(|(_, percent)| percent / 100.0),
        })
    };
    out.extend(samples.into_iter().enumerate().filter_map(row).collect());
}
