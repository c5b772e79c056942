//! The SIO process: `sio`.

use npulake_format::samplers::{SioRecord, SioRecordV6};
use npulake_schemas::SioSample;

use super::Samples;
use crate::diagnostics::LeftOut;
use crate::output::Output;
use crate::stages::samplers::intervals::Place;

struct Moved {
    time_ns: i64,
    die_id: i32,
    rx: [u32; 4],
    tx: [u32; 4],
}

pub(super) fn write(samples: &Samples, out: &Output) {
    let moved = if samples.is_v6 {
        samples.decode(|time_ns, &SioRecordV6 { header, rx, tx, .. }| {
            Ok(Moved { time_ns, die_id: header.high_field().into(), rx, tx })
        })
    } else {
        samples.decode(|time_ns, &SioRecord { die, rx, tx, .. }| Ok(Moved { time_ns, die_id: die.into(), rx, tx }))
    };

    let sampler = &samples.sampler;
    let place = |it: &Moved| Place { time_ns: it.time_ns, series: it.die_id };
    let rows = sampler.intervals(moved, None, place).map(|(moved, interval)| {
        let interval = interval.ok_or(LeftOut::Skipped("without a previous sample"))?;
        let [rx, tx] = [moved.rx, moved.tx].map(|channels| channels.map(|bytes| interval.rate(bytes.into())));
        Ok(SioSample {
            device_id: sampler.device_id,
            time_ns: moved.time_ns,
            die_id: moved.die_id,
            rx_request_bytes_per_s: rx[0],
            rx_response_bytes_per_s: rx[1],
            rx_snoop_bytes_per_s: rx[2],
            rx_data_bytes_per_s: rx[3],
            tx_request_bytes_per_s: tx[0],
            tx_response_bytes_per_s: tx[1],
            tx_snoop_bytes_per_s: tx[2],
            tx_data_bytes_per_s: tx[3],
        })
    });
    out.extend(sampler.keep(rows));
}
