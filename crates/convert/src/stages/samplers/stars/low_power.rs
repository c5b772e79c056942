//! The 950's power manager: `low_power`, and its dies' rows of `core_frequency`.

use npulake_format::samplers::LowPowerRecord;
use npulake_schemas::{CoreFrequency, LowPowerSample};

use super::Samples;
use crate::output::Output;

pub(super) fn write(samples: &Samples, out: &Output) {
    let device_id = samples.sampler.device_id;
    let rows = samples.decode(|time_ns, it: &LowPowerRecord| {
        Ok(LowPowerSample {
            device_id,
            time_ns,
            die_id: it.header.high_field().into(),
            frequency_mhz: it.software(0).into(),
            software_1: it.software(1).into(),
            software_2: it.software(2).into(),
            software_3: it.software(3).into(),
            software_4: it.software(4).into(),
            software_5: it.software(5).into(),
            software_6: it.software(6).into(),
            software_7: it.software(7).into(),
            software_8: it.software(8).into(),
            software_9: it.software(9).into(),
            hardware_0: it.hardware(0).into(),
            hardware_1: it.hardware(1).into(),
            hardware_2: it.hardware(2).into(),
            hardware_3: it.hardware(3).into(),
            hardware_4: it.hardware(4).into(),
            hardware_5: it.hardware(5).into(),
            hardware_6: it.hardware(6).into(),
            hardware_7: it.hardware(7).into(),
            hardware_8: it.hardware(8).into(),
            hardware_9: it.hardware(9).into(),
        })
    });

    if samples.is_v6 {
        let of_cores = rows.iter().filter(|row| LowPowerRecord::COMPUTE_DIES.contains(&row.die_id));
        let frequency = |row: &LowPowerSample| CoreFrequency {
            device_id,
            time_ns: row.time_ns,
            die_id: Some(row.die_id),
            frequency_mhz: row.frequency_mhz.into(),
        };
        out.extend(of_cores.map(frequency).collect());
    }
    out.extend(rows);
}
