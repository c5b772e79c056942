//! The NPU MEM process: `npu_memory` and `npu_module_memory`.

use npulake_format::samplers::{MODULES, ModuleMemoryRecord, NpuMemoryRecord, has_version_2};
use npulake_schemas::{NpuMemorySample, NpuModuleMemorySample};

use super::sampler::{Sampler, amount};
use crate::codes::Codes;
use crate::diagnostics::{Decoded, LeftOut};
use crate::output::Output;
use crate::sources::raw::Device;

pub(crate) fn write_totals(device: &Device, out: &Output) {
    for stem in NpuMemoryRecord::STREAMS {
        let sampler = Sampler::new(device, stem, device.elapsed);
        let row = |reading, record: &NpuMemoryRecord| -> Decoded<_> {
            Ok(NpuMemorySample {
                device_id: sampler.device_id,
                time_ns: sampler.time(reading)?,
                scope: ["app", "device"].get(record.scope as usize).ok_or(LeftOut::IMPOSSIBLE_VALUE)?,
                hbm_bytes: amount(record.hbm)?,
                ddr_bytes: amount(record.ddr)?,
            })
        };
        out.extend(if has_version_2(&device.info) {
            sampler.records(|it: &NpuMemoryRecord| row(it.time, it))
        } else {
            let wrapped = sampler.records(|it: &NpuMemoryRecord| Ok((it.short_time, row(it.short_time.into(), it)?)));
            sampler.unwrap_times(wrapped).into_iter().map(|(time_ns, row)| NpuMemorySample { time_ns, ..row }).collect()
        });
    }
}

pub(crate) fn write_modules(device: &Device, out: &Output) {
    let sampler = Sampler::new(device, ModuleMemoryRecord::STREAM, device.stamps);
    let modules = Codes::new(MODULES, &out.texts);
    out.extend(sampler.records(|&ModuleMemoryRecord { module, stamp, reserved, .. }| {
        Ok(NpuModuleMemorySample {
            device_id: sampler.device_id,
            time_ns: sampler.time(stamp)?,
            module_id: module.try_into().ok(),
            module: modules.get(module),
            reserved_bytes: (reserved >= 0).then_some(reserved),
        })
    }));
}
