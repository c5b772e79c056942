//! The NIC and RoCE processes: `nic` and `roce`.

use npulake_format::samplers::PortLine;
use npulake_schemas::{NicSample, RoceSample};

use super::sampler::Sampler;
use crate::diagnostics::LeftOut;
use crate::output::Output;
use crate::sources::raw::Device;

/// The rows of one stream. The two tables have the same columns, but a row type each.
macro_rules! rows {
    ($device:expr, $stem:expr, $row:ident) => {{
        let sampler = Sampler::new($device, $stem, $device.monotonic);
        sampler.lines(|line| {
            let PortLine { time, speed, rx, tx, port } = PortLine::parse(line).ok_or(LeftOut::GARBLED)?;
            Ok($row {
                device_id: sampler.device_id,
                time_ns: sampler.time(time)?,
                port_id: port.into(),
                link_mbit_per_s: speed.into(),
                rx_packets_per_s: rx.packets_per_s,
                rx_bytes_per_s: rx.bytes_per_s,
                rx_packets: rx.packets,
                rx_bytes: rx.bytes,
                rx_errors: rx.errors,
                rx_drops: rx.drops,
                tx_packets_per_s: tx.packets_per_s,
                tx_bytes_per_s: tx.bytes_per_s,
                tx_packets: tx.packets,
                tx_bytes: tx.bytes,
                tx_errors: tx.errors,
                tx_drops: tx.drops,
            })
        })
    }};
}

pub(crate) fn write(device: &Device, out: &Output) {
    out.extend(rows!(device, PortLine::NIC_STREAM, NicSample));
    out.extend(rows!(device, PortLine::ROCE_STREAM, RoceSample));
}
