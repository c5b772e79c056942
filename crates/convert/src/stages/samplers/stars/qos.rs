//! The QoS process: `qos`. The 910B has a stream of its own for it.

use npulake_format::samplers::{QosRecord, StarsQosRecord};
use npulake_schemas::{QosSample, Text};

use super::Samples;
use crate::output::Output;
use crate::stages::samplers::MIB;
use crate::stages::samplers::sampler::{Decoded, LeftOut, Sampler};

struct Bandwidths<const CLASSES: usize> {
    time_ns: i64,
    die_id: Option<i32>,
    mib_per_s: [u32; CLASSES],
}

pub(super) fn write(samples: &Samples, out: &Output) {
    let device = samples.sampler.device;
    let labels = device.sample.text("qosEvents").into_iter().flat_map(|labels| labels.split(','));
    let names: Vec<Text> = labels.map(|label| out.texts.intern(label)).collect();
    let is_named: Decoded<()> =
        if names.is_empty() { Err(LeftOut::Skipped("of classes that sample.json does not name")) } else { Ok(()) };

    let own = Sampler::new(device, QosRecord::STREAM, device.ticks);
    let of_chip = own.records(|record: &QosRecord| {
        let time_ns = own.time(record.tick)?;
        is_named.map(|()| Bandwidths { time_ns, die_id: None, mib_per_s: record.bandwidths })
    });
    out.extend(rows(own.device_id, &names, &of_chip));

    let of_dies = samples.decode(|time_ns, record: &StarsQosRecord| {
        let die_id = samples.is_v6.then(|| record.header.high_field().into());
        is_named.map(|()| Bandwidths { time_ns, die_id, mib_per_s: record.bandwidths })
    });
    out.extend(rows(own.device_id, &names, &of_dies));
}

fn rows<const CLASSES: usize>(device_id: i32, names: &[Text], samples: &[Bandwidths<CLASSES>]) -> Vec<QosSample> {
    let mut rows = Vec::with_capacity(samples.len() * names.len().min(CLASSES));
    for &Bandwidths { time_ns, die_id, mib_per_s } in samples {
        rows.extend(names.iter().zip(mib_per_s).map(|(&name, mib_per_s)| QosSample {
            device_id,
            time_ns,
            die_id,
            name,
            bandwidth_bytes_per_s: f64::from(mib_per_s) * MIB,
        }));
    }
    rows
}
