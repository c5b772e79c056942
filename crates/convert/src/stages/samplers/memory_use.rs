//! The NPU MEM process: `npu_memory` and `npu_module_memory`.

use foldhash::HashMap;
use npulake_format::samplers::{MODULES, ModuleMemoryRecord, NpuMemoryRecord, has_version_2};
use npulake_schemas::{NpuMemorySample, NpuModuleMemorySample};

use super::sampler::{Decoded, IMPOSSIBLE_VALUE, Sampler, amount};
use crate::output::Output;
use crate::sources::raw::Device;

pub(crate) fn write_totals(device: &Device, out: &Output) {
    for stem in NpuMemoryRecord::STREAMS {
        let sampler = Sampler::new(device, stem, device.elapsed);
        let row = |time_ns, record: &NpuMemoryRecord| -> Decoded<_> {
            let scope = ["app", "device"].get(record.scope as usize).ok_or(IMPOSSIBLE_VALUE)?;
            let (hbm_bytes, ddr_bytes) = (amount(record.hbm)?, amount(record.ddr)?);
            Ok(NpuMemorySample { device_id: sampler.device_id, time_ns, scope, hbm_bytes, ddr_bytes })
        };
        out.extend(if has_version_2(&device.info) {
            sampler.records(|record: &NpuMemoryRecord| row(sampler.time(record.time)?, record))
        } else {
            let untimed = sampler.records(|record: &NpuMemoryRecord| Ok((record.short_time, row(0, record)?)));
            sampler.unwrap_times(untimed).into_iter().map(|(time_ns, row)| NpuMemorySample { time_ns, ..row }).collect()
        });
    }
}

pub(crate) fn write_modules(device: &Device, out: &Output) {
    let sampler = Sampler::new(device, ModuleMemoryRecord::STREAM, device.stamps);
    let names: HashMap<_, _> = MODULES.entries().map(|(module, name)| (module, out.texts.intern(name))).collect();
    out.extend(sampler.records(|&ModuleMemoryRecord { module, stamp, reserved, .. }| {
        Ok(NpuModuleMemorySample {
            device_id: sampler.device_id,
            time_ns: sampler.time(stamp)?,
            module_id: module.try_into().ok(),
            module: names.get(&module).copied(),
            reserved_bytes: (reserved >= 0).then_some(reserved),
        })
    }));
}
