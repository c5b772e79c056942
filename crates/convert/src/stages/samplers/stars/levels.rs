//! The samples that are levels without a unit: `acc_pmu`, `soc_bandwidth` and `chip_transfer`.

use npulake_format::samplers::{AccPmuRecord, DieTransferRecord, LinkTransferRecord, SocLevelsRecord};
use npulake_schemas::{AccPmuSample, ChipTransferSample, SocBandwidthSample};

use super::Samples;
use crate::diagnostics::{Decoded, LeftOut};
use crate::output::Output;

pub(super) fn write_accelerators(samples: &Samples, out: &Output) {
    out.extend(samples.decode(|time_ns, record: &AccPmuRecord| {
        Ok(AccPmuSample {
            device_id: samples.sampler.device_id,
            time_ns,
            accelerator_id: record.accelerator.into(),
            read_bandwidth_level: level(record.read_bandwidth)?,
            write_bandwidth_level: level(record.write_bandwidth)?,
            read_outstanding_level: level(record.read_outstanding)?,
            write_outstanding_level: level(record.write_outstanding)?,
        })
    }));
}

pub(super) fn write_memory_paths(samples: &Samples, out: &Output) {
    out.extend(samples.decode(|time_ns, record: &SocLevelsRecord| {
        let (l2_buffer_level, mata_level) = (record.l2_buffer().into(), record.mata().into());
        Ok(SocBandwidthSample { device_id: samples.sampler.device_id, time_ns, l2_buffer_level, mata_level })
    }));
}

pub(super) fn write_transfers(samples: &Samples, out: &Output) {
    let row = |time_ns, link, read, write| -> Decoded<_> {
        let (device_id, read_level, write_level) = (samples.sampler.device_id, level(read)?, level(write)?);
        Ok(ChipTransferSample { device_id, time_ns, link, link_id: None, die_id: None, read_level, write_level })
    };
    out.extend(if samples.is_v6 {
        samples.decode(|time_ns, record: &DieTransferRecord| {
            let die_id = Some(record.header.high_field().into());
            Ok(ChipTransferSample { die_id, ..row(time_ns, "pcie", record.read, record.write)? })
        })
    } else {
        samples.decode(|time_ns, record: &LinkTransferRecord| {
            let row = match (record.header.high_field(), record.levels) {
                (LinkTransferRecord::PA, [received, sent]) => row(time_ns, "pa", received, sent)?,
                (LinkTransferRecord::PCIE, [written, read]) => row(time_ns, "pcie", read, written)?,
                _ => return Err(LeftOut::Skipped("of a kind of link that is not decoded")),
            };
            Ok(ChipTransferSample { link_id: Some(record.link().into()), ..row })
        })
    });
}

fn level(value: u64) -> Decoded<i64> {
    match value {
        u64::MAX => Err(LeftOut::Skipped("without a measurement")),
        _ => value.try_into().map_err(|_| LeftOut::IMPOSSIBLE_VALUE),
    }
}
