//! The Ub process: `ub`.

use npulake_format::samplers::UbRecord;
use npulake_schemas::UbSample;

use super::MIB;
use super::sampler::{IMPOSSIBLE_VALUE, Sampler};
use crate::output::Output;
use crate::sources::raw::Device;

/// 4 TiB/s, which is more than all ports of a chip carry together.
const MAX_MIB_PER_S: u64 = 1 << 22;

pub(crate) fn write(device: &Device, out: &Output) {
    let sampler = Sampler::new(device, UbRecord::STREAM, device.elapsed);
    let bandwidth = |mib_per_s| (mib_per_s < MAX_MIB_PER_S).then_some(mib_per_s as f64 * MIB).ok_or(IMPOSSIBLE_VALUE);
    let known = |counter: u64| i64::try_from(counter).ok();
    out.extend(sampler.records(|it: &UbRecord| {
        Ok(UbSample {
            device_id: sampler.device_id,
            time_ns: sampler.time(it.time)?,
            port_id: it.port.into(),
            rx_bytes_per_s: bandwidth(it.udma_rx)?,
            rx_port_bandwidth: known(it.rx.bandwidth),
            rx_packets_per_s: known(it.rx.packet_rate),
            rx_bytes: known(it.rx.bytes),
            rx_packets: known(it.rx.packets),
            rx_errors: known(it.rx.errors),
            rx_drops: known(it.rx.drops),
            tx_bytes_per_s: bandwidth(it.udma_tx)?,
            tx_port_bandwidth: known(it.tx.bandwidth),
            tx_packets_per_s: known(it.tx.packet_rate),
            tx_bytes: known(it.tx.bytes),
            tx_packets: known(it.tx.packets),
            tx_errors: known(it.tx.errors),
            tx_drops: known(it.tx.drops),
        })
    }));
}
