//! The PCIe process: `pcie`.

use npulake_format::samplers::PcieRecord;
use npulake_schemas::PcieSample;

use super::sampler::Sampler;
use crate::output::Output;
use crate::sources::raw::Device;

pub(crate) fn write(device: &Device, out: &Output) {
    let sampler = Sampler::new(device, PcieRecord::STREAM, device.monotonic);
    let per_second = |per_microsecond: u32| f64::from(per_microsecond) * 1e6;
    out.extend(sampler.records(|it: &PcieRecord| {
        Ok(PcieSample {
            device_id: sampler.device_id,
            time_ns: sampler.time(it.time)?,
            tx_posted_min_bytes_per_s: it.tx_posted.measured_min().map(per_second),
            tx_posted_max_bytes_per_s: per_second(it.tx_posted.max),
            tx_posted_avg_bytes_per_s: per_second(it.tx_posted.avg),
            tx_non_posted_min_bytes_per_s: it.tx_non_posted.measured_min().map(per_second),
            tx_non_posted_max_bytes_per_s: per_second(it.tx_non_posted.max),
            tx_non_posted_avg_bytes_per_s: per_second(it.tx_non_posted.avg),
            tx_completion_min_bytes_per_s: it.tx_completion.measured_min().map(per_second),
            tx_completion_max_bytes_per_s: per_second(it.tx_completion.max),
            tx_completion_avg_bytes_per_s: per_second(it.tx_completion.avg),
            tx_latency_min_ns: it.tx_latency.measured_min().map(i64::from),
            tx_latency_max_ns: i64::from(it.tx_latency.max),
            tx_latency_avg_ns: i64::from(it.tx_latency.avg),
            rx_posted_min_bytes_per_s: it.rx_posted.measured_min().map(per_second),
            rx_posted_max_bytes_per_s: per_second(it.rx_posted.max),
            rx_posted_avg_bytes_per_s: per_second(it.rx_posted.avg),
            rx_non_posted_min_bytes_per_s: it.rx_non_posted.measured_min().map(per_second),
            rx_non_posted_max_bytes_per_s: per_second(it.rx_non_posted.max),
            rx_non_posted_avg_bytes_per_s: per_second(it.rx_non_posted.avg),
            rx_completion_min_bytes_per_s: it.rx_completion.measured_min().map(per_second),
            rx_completion_max_bytes_per_s: per_second(it.rx_completion.max),
            rx_completion_avg_bytes_per_s: per_second(it.rx_completion.avg),
        })
    }));
}
