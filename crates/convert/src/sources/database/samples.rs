//! The samples of the chip and its memory.

use npulake_schemas::{
    AccPmuSample, CoreFrequency, DdrSample, HbmSample, LlcSample, NpuMemorySample, NpuModuleMemorySample, QosSample,
    SocBandwidthSample,
};

use super::tables::Tables;
use crate::sources::exported::{fill, known};
use crate::sources::sqlite::Value;

pub(super) const DEVICE: &str = "deviceId";
pub(super) const TIME: &str = "timestampNs";

/// With raw metadata the frequency is left out, as its first row would be there twice.
pub(super) fn read(tables: &Tables, has_raw_metadata: bool) {
    let one_of = |names: [&'static str; 2], id: Value| names.into_iter().find(|&name| name == tables.string(id));
    if !has_raw_metadata {
        tables.copy("AICORE_FREQ", [DEVICE, TIME, "dieId", "freq"], |[device, time, die, mhz]| {
            let (device_id, time_ns, die_id) = (device.integer()?, time.integer()?, known(die.integer()));
            Some(CoreFrequency { device_id, time_ns, die_id, frequency_mhz: mhz.real()? })
        });
    }
    tables.copy("NPU_MEM", [DEVICE, TIME, "type", "hbm", "ddr"], |[device, time, scope, hbm, ddr]| {
        let (device_id, time_ns, scope) = (device.integer()?, time.integer()?, one_of(["app", "device"], scope)?);
        Some(NpuMemorySample { device_id, time_ns, scope, hbm_bytes: hbm.integer()?, ddr_bytes: ddr.integer()? })
    });
    let modules = tables.enumeration("ENUM_MODULE", None);
    tables.copy("NPU_MODULE_MEM", [DEVICE, TIME, "moduleId", "totalReserved"], |[device, time, module, reserved]| {
        Some(NpuModuleMemorySample {
            device_id: device.integer()?,
            time_ns: time.integer()?,
            module_id: module.integer(),
            module: modules.get(module.integer()),
            reserved_bytes: reserved.integer().filter(|bytes| (0..i64::MAX).contains(bytes)),
        })
    });
    tables.copy("HBM", [DEVICE, TIME, "hbmId", "type", "bandwidth"], |[device, time, unit, direction, bandwidth]| {
        Some(HbmSample {
            device_id: device.integer()?,
            time_ns: time.integer()?,
            unit_id: unit.integer()?,
            direction: one_of(["read", "write"], direction)?,
            transferred_bytes: None,
            bandwidth_bytes_per_s: bandwidth.real(),
        })
    });
    let ddr = ["read", "write"].map(|direction| {
        tables.rows("DDR", [DEVICE, TIME, direction], |[device, time, bandwidth]| {
            let (device_id, time_ns, bandwidth_bytes_per_s) = (device.integer()?, time.integer()?, bandwidth.real());
            Some(DdrSample { device_id, time_ns, direction, transferred_bytes: None, bandwidth_bytes_per_s })
        })
    });
    fill(ddr.concat(), tables.out);
    let columns = [DEVICE, TIME, "llcId", "mode", "hitRate", "throughput"];
    tables.copy("LLC", columns, |[device, time, cache, direction, percent, throughput]| {
        Some(LlcSample {
            device_id: device.integer()?,
            time_ns: time.integer()?,
            cache_id: cache.integer()?,
            direction: one_of(["read", "write"], direction)?,
            hit_ratio: percent.real().map(|percent| percent / 100.0),
            throughput_bytes_per_s: throughput.real(),
            ..LlcSample::default()
        })
    });
    let columns = [DEVICE, TIME, "accId", "readBwLevel", "writeBwLevel", "readOstLevel", "writeOstLevel"];
    tables.copy("ACC_PMU", columns, |[device, time, accelerator, read, write, reads_waiting, writes_waiting]| {
        Some(AccPmuSample {
            device_id: device.integer()?,
            time_ns: time.integer()?,
            accelerator_id: accelerator.integer()?,
            read_bandwidth_level: read.integer()?,
            write_bandwidth_level: write.integer()?,
            read_outstanding_level: reads_waiting.integer()?,
            write_outstanding_level: writes_waiting.integer()?,
        })
    });
    tables.copy("SOC_BANDWIDTH_LEVEL", [DEVICE, TIME, "l2BufferBwLevel", "mataBwLevel"], |[device, time, l2, mata]| {
        let (device_id, time_ns) = (device.integer()?, time.integer()?);
        Some(SocBandwidthSample { device_id, time_ns, l2_buffer_level: l2.integer()?, mata_level: mata.integer()? })
    });
    tables.copy("QOS", [DEVICE, TIME, "dieId", "eventName", "bandwidth"], |[device, time, die, name, bandwidth]| {
        Some(QosSample {
            device_id: device.integer()?,
            time_ns: time.integer()?,
            die_id: known(die.integer()),
            name: tables.out.texts.intern(tables.string(name).trim_start_matches("QoS ")),
            bandwidth_bytes_per_s: bandwidth.real()?,
        })
    });
}
