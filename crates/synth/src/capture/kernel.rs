//! The records of one kernel, on both sides.

use std::io;
use std::ops::Range;

use npulake_format::IntoBytes;
use npulake_format::device::{IdWords, StarsHeader, StarsLog, StarsPmu};
use npulake_format::host::{CORE_TYPES, ContextIds, DATA_TYPES, FORMATS, Level, NodeInfo, Tensor, TensorInfo};

use super::CaptureWriter;
use super::metadata::CORE_MHZ;
use crate::events::{Launch, TICK_NS};
use crate::model::{Cores, Operator};
use crate::shape::Variant;

const COMPUTE_STREAM: u16 = 2;
/// Further compute streams come after this one, and so after those of the collectives.
const LAST_RESERVED_STREAM: u16 = 15;
const MIX_AIC_CONTEXT: u8 = 6;

impl CaptureWriter<'_> {
    pub fn kernel(&mut self, operator: &Operator, launch: &Launch) -> io::Result<()> {
        let Launch { call, run, variant, .. } = launch;
        let stream = if variant.lane == 0 { COMPUTE_STREAM } else { LAST_RESERVED_STREAM + variant.lane };
        let is_mixed = operator.cores == Cores::Mixed;
        let (runtime_type, core_type) = match operator.cores {
            Cores::Cube => ("KERNEL_AICORE", "AI_CORE"),
            Cores::Vector => ("KERNEL_AIVEC", "AI_VECTOR_CORE"),
            Cores::Mixed => ("KERNEL_MIX_AIC", "MIX_AIC"),
        };
        // A MIX kernel is context 0 of a task that starts a little before it and ends a little after.
        let whole = if is_mixed { run.start - TICK_NS..run.end + TICK_NS } else { run.clone() };
        let launch = launch.node();
        let name = self.hash(&variant.name(&operator.name()));
        let task = self.submit(stream, runtime_type, launch.end - 10 * TICK_NS, whole.start)?;

        if is_mixed {
            let contexts =
                ContextIds { header: self.header(Level::NODE, 4, launch.end), name, count: 1, ..Default::default() };
            self.host.append(ContextIds::STREAM, contexts.as_bytes())?;
        }
        self.api(Level::NODE, "launch", name, launch.clone())?;
        self.call(operator.api, call.clone())?;

        let ids = IdWords::pack(stream, task, self.id_mode, is_mixed);
        self.log([StarsLog::TASK_START, 0], ids, whole.start, StarsLog::default())?;
        if is_mixed {
            let context = StarsLog { context_type: MIX_AIC_CONTEXT, ..Default::default() };
            self.log([StarsLog::CONTEXT_START, 0], ids, run.start, context)?;
            self.log([StarsLog::CONTEXT_END, 0], ids, run.end, context)?;
        }
        self.log([StarsLog::TASK_END, 0], ids, whole.end, StarsLog::default())?;

        if self.process.level > 0 {
            self.describe(operator, *variant, name, core_type, launch.end)?;
            self.measure(operator, ids, run)?;
        }
        Ok(())
    }

    fn describe(
        &mut self,
        operator: &Operator,
        variant: Variant,
        name: u64,
        core_type: &str,
        time_ns: i64,
    ) -> io::Result<()> {
        let info = NodeInfo {
            header: self.header(Level::NODE, 0, time_ns),
            name,
            core_type: CORE_TYPES.value(core_type).unwrap_or_default(),
            op_type: self.hash(operator.op_type),
            block_count: operator.blocks,
            mix_ratio: if operator.cores == Cores::Mixed { 2 } else { 0 },
            ..Default::default()
        };
        self.host.append(NodeInfo::STREAM, info.as_bytes())?;

        let (format, data_type) =
            (FORMATS.value("ND").unwrap_or_default(), DATA_TYPES.value("DT_BF16").unwrap_or_default());
        let tensor = |role: u32, shape: &[u32]| {
            let dimensions = std::array::from_fn(|axis| shape.get(axis).copied().unwrap_or(0));
            Tensor { role, format, data_type, dimensions, ..Default::default() }
        };
        let mut tensors: Vec<_> =
            variant.inputs(operator.inputs).iter().map(|shape| tensor(Tensor::INPUT, shape)).collect();
        tensors.push(tensor(Tensor::OUTPUT, operator.output));
        for part in tensors.chunks(5) {
            let mut record = TensorInfo {
                header: self.header(Level::NODE, 1, time_ns),
                name,
                count: part.len() as u32,
                ..Default::default()
            };
            record.slots[..part.len()].copy_from_slice(part);
            self.host.append(TensorInfo::STREAM, record.as_bytes())?;
        }
        Ok(())
    }

    fn measure(&mut self, operator: &Operator, ids: IdWords, run: &Range<i64>) -> io::Result<()> {
        // How busy each programmed event is, in percent, in the order of `sample.json`.
        const CUBE: [u64; 8] = [80, 0, 20, 45, 60, 15, 10, 0];
        const VECTOR: [u64; 8] = [35, 0, 10, 0, 70, 40, 10, 0];
        let per_block = (run.end - run.start).unsigned_abs() * CORE_MHZ / 1000 * 95 / 100;
        let ffts_plus = StarsPmu::FFTS_PLUS << 13;
        let (core_word, context_type, shares) = match operator.cores {
            Cores::Cube => (0, 0, CUBE),
            Cores::Vector => (1 << 13, 1, VECTOR),
            Cores::Mixed => (ffts_plus, MIX_AIC_CONTEXT, CUBE),
        };
        let blocks = if operator.cores == Cores::Mixed { 2 * operator.blocks } else { 0 };
        let vector_blocks = (0..blocks).map(|_| (StarsPmu::BLOCK, ffts_plus | 1, per_block, VECTOR));
        let kernel = (StarsPmu::KERNEL, core_word, per_block * u64::from(operator.blocks), shares);

        for (function, core_word, cycles, shares) in vector_blocks.chain([kernel]) {
            let record = StarsPmu {
                header: StarsHeader::new(function, self.device.count(StarsPmu::STREAM), 0),
                ids,
                context_type,
                core_word,
                cycles,
                counters: shares.map(|percent| cycles * percent * self.random.u64(95..=105) / 10_000),
                start_tick: self.process.tick(run.start),
                end_tick: self.process.tick(run.end),
                ..Default::default()
            };
            self.device.append(StarsPmu::STREAM, record.as_bytes())?;
        }
        Ok(())
    }
}
