//! The common samplers: memory in use, HBM traffic, and the core frequency.

use std::io;

use npulake_format::IntoBytes;
use npulake_format::device::PowerRecord;
use npulake_format::samplers::{HbmRecord, MODULES, ModuleMemoryRecord, NpuMemoryRecord};

use super::CaptureWriter;
use super::metadata::CORE_MHZ;
use crate::events::START_NS;

const HBM_UNITS: u32 = 4;
const MIB: u64 = 1 << 20;
/// What each component has reserved.
const MODULE_MIB: [(&str, u64); 3] = [("APP", 2048), ("HCCL", 400), ("RUNTIME", 60)];

impl CaptureWriter<'_> {
    pub fn sample(&mut self, every_us: u32, end_ns: i64) -> io::Result<()> {
        let mut frequency = PowerRecord { count: 1, kind: PowerRecord::FREQUENCY, ..Default::default() };
        (frequency.slots[0].tick, frequency.slots[0].value) = (self.process.tick(START_NS + 1000), CORE_MHZ as u32);
        self.device.append(PowerRecord::FREQUENCY_STREAM, frequency.as_bytes())?;

        let every_us = u64::from(every_us.max(1));
        let in_use = MODULE_MIB.iter().map(|(_, mib)| mib * MIB).sum::<u64>();
        for time in (every_us..(end_ns - START_NS).unsigned_abs() / 1000).step_by(every_us as usize) {
            for (unit, direction) in (0..HBM_UNITS).flat_map(|unit| [(unit, 0), (unit, 1)]) {
                // About 120 GB/s of reads, and half as many writes.
                let accesses = (self.random.u64(80_000..160_000) >> direction) * every_us / HbmRecord::ACCESS_BYTES;
                self.device.append(
                    HbmRecord::STREAM,
                    HbmRecord { time, accesses, direction, unit, ..Default::default() }.as_bytes(),
                )?;
            }
            for (stem, scope, hbm) in
                [(NpuMemoryRecord::STREAMS[1], 0, in_use), (NpuMemoryRecord::STREAMS[0], 1, in_use + 3000 * MIB)]
            {
                self.device.append(
                    stem,
                    NpuMemoryRecord { short_time: time as u32, scope, hbm, ..Default::default() }.as_bytes(),
                )?;
            }
            for (name, mib) in MODULE_MIB {
                let (module, stamp) =
                    (MODULES.value(name).unwrap_or_default(), self.process.stamp(START_NS + 1000 * time as i64));
                let record = ModuleMemoryRecord { module, stamp, reserved: (mib * MIB) as i64, ..Default::default() };
                self.device.append(ModuleMemoryRecord::STREAM, record.as_bytes())?;
            }
        }
        Ok(())
    }
}
