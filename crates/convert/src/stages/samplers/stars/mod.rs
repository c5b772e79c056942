//! The samplers of the STARS scheduler, which share one stream.

mod levels;
mod low_power;
mod qos;
mod sio;

use npulake_format::Scheduler;
use npulake_format::device::StarsLog;
use npulake_format::samplers::{StarsKind, StarsSample};

use self::qos::Qos;
use super::sampler::Sampler;
use crate::diagnostics::{Decoded, LeftOut};
use crate::output::Output;
use crate::sources::raw::{Device, Recording};

/// A device's samples of every kind, with their times.
struct Samples<'a> {
    sampler: Sampler<'a>,
    /// Whether they have the 950's layouts.
    is_v6: bool,
    all: Vec<(i64, StarsSample)>,
}

pub(crate) fn write(recording: &Recording, out: &Output) {
    let mut qos = Qos::default();
    for samples in recording.devices.iter().map(Samples::read) {
        levels::write_accelerators(&samples, out);
        levels::write_memory_paths(&samples, out);
        levels::write_transfers(&samples, out);
        low_power::write(&samples, out);
        sio::write(&samples, out);
        qos.read(&samples, out);
    }
    qos.write(out);
}

impl<'a> Samples<'a> {
    fn read(device: &'a Device) -> Self {
        let sampler = Sampler::new(device, StarsSample::STREAM, device.ticks);
        let mut all = sampler.records(|sample: &StarsSample| match sample.header.function() {
            kind if StarsSample::DECODED.contains(&kind) => Ok((sampler.time(sample.tick)?, *sample)),
            _ if sample.header.is_sample() => Err(LeftOut::UNKNOWN_TYPE),
            _ => Err(LeftOut::Lost("of an unknown type")),
        });
        if device.chip.scheduler() == Some(Scheduler::Stars) {
            all.extend(among_task_logs(device));
        }
        Self { sampler, is_v6: device.chip.scheduler() == Some(Scheduler::StarsV6), all }
    }

    /// What `decode` makes of each sample of one kind, and of its time.
    fn decode<R: StarsKind, T>(&self, decode: impl Fn(i64, &R) -> Decoded<T>) -> Vec<T> {
        self.sampler.keep(self.all.iter().filter_map(|(time_ns, sample)| Some(decode(*time_ns, sample.as_kind()?))))
    }
}

/// The scheduler may write samples to its task log too, where that has records of their size.
fn among_task_logs(device: &Device) -> Vec<(i64, StarsSample)> {
    let is_sample = |record: &StarsSample| StarsSample::DECODED.contains(&record.header.function());
    let samples = device.stream(StarsLog::STREAM).records(|record| is_sample(record).then_some(*record));
    let sampler = Sampler::new(device, StarsLog::STREAM, device.ticks);
    sampler.keep(samples.into_iter().map(|sample| Ok((sampler.time(sample.tick)?, sample))))
}
