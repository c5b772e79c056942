//! The QoS process: `qos`. The 910B has a stream of its own for it.

use npulake_format::samplers::{QosRecord, StarsQosRecord};
use npulake_schemas::{QosSample, Text};

use super::Samples;
use crate::diagnostics::LeftOut;
use crate::output::Output;
use crate::sorting::sort_by_key;
use crate::stages::samplers::MIB;
use crate::stages::samplers::sampler::Sampler;

/// The most classes of traffic that a record has room for.
const MAX_CLASSES: usize = 10;

/// The samples of all devices. Each makes up to ten rows, which are never in memory at once.
#[derive(Default)]
pub(super) struct Qos {
    /// Each device's id and the names of its classes.
    devices: Vec<(i32, Vec<Text>)>,
    samples: Vec<Bandwidths>,
}

struct Bandwidths {
    time_ns: i64,
    /// Its place in [`Qos::devices`].
    device: u16,
    die: Option<u8>,
    /// How many of the values have a name.
    classes: u8,
    mib_per_s: [u32; MAX_CLASSES],
}

impl Qos {
    pub fn read(&mut self, samples: &Samples, out: &Output) {
        let own = Sampler::new(samples.sampler.device, QosRecord::STREAM, samples.sampler.device.ticks);
        let labels = own.device.sample.text("qosEvents").into_iter().flat_map(|labels| labels.split(','));
        let names: Vec<Text> = labels.map(|label| out.texts.intern(label)).collect();

        let device = self.devices.len() as u16;
        let sample = |time_ns, die, values: &[u32]| match names.len().min(values.len()) as u8 {
            0 => Err(LeftOut::Skipped("of classes that sample.json does not name")),
            classes => {
                let mib_per_s = std::array::from_fn(|class| values.get(class).copied().unwrap_or(0));
                Ok(Bandwidths { time_ns, device, die, classes, mib_per_s })
            }
        };
        self.samples
            .extend(own.records(|&QosRecord { tick, bandwidths, .. }| sample(own.time(tick)?, None, &bandwidths)));
        self.samples.extend(samples.decode(|time_ns, &StarsQosRecord { header, bandwidths, .. }| {
            sample(time_ns, samples.is_v6.then(|| header.high_field()), &bandwidths)
        }));
        self.devices.push((own.device_id, names));
    }

    pub fn write(mut self, out: &Output) {
        sort_by_key(&mut self.samples, &|sample| sample.time_ns);
        let numbered = self.samples.iter().zip(0_u32..);
        let cells: Vec<_> =
            numbered.flat_map(|(it, number)| (0..it.classes).map(move |class| (number, class))).collect();
        out.write(cells.len(), |row| {
            let (sample, class) = (&self.samples[cells[row].0 as usize], usize::from(cells[row].1));
            let (device_id, names) = &self.devices[usize::from(sample.device)];
            QosSample {
                device_id: *device_id,
                time_ns: sample.time_ns,
                die_id: sample.die.map(i32::from),
                name: names[class],
                bandwidth_bytes_per_s: f64::from(sample.mib_per_s[class]) * MIB,
            }
        });
    }
}
