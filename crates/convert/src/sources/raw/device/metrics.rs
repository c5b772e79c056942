//! Counters to metrics.

use npulake_format::device::{Core, Formula, Meter, PowerRecord};
use npulake_schemas::{Text, Texts};
use rayon::prelude::*;

use super::pmu::{Reading, Timing};
use crate::activity::{Activity, CoreUsage, Id, KernelMetric, Operator, Pmu, Task};
use crate::sources::raw::Device;

/// How far a cycle count may exceed what the cores can do in the task's time before it is garbage.
const MAX_OVERCOUNT: f64 = 4.0;

/// Gives each task that has readings its metrics.
pub(super) fn attach_metrics(device: &Device, readings: &[Reading], activity: &mut Activity, texts: &Texts) {
    let cores = Cores::new(device, texts);
    let Activity { tasks, operators, pmu, kernel_metrics, .. } = activity;
    let by_task: Vec<&[Reading]> =
        readings.chunk_by(|a, b| a.task == b.task).filter(|all| all[0].blocks == 0).collect();
    for (index, readings) in by_task.iter().enumerate() {
        tasks[readings[0].task].pmu = Some(Id::new(pmu.len() + index));
    }
    pmu.par_extend(by_task.par_iter().map(|readings| {
        let task = &tasks[readings[0].task];
        cores.measure(task, task.operator.map(|id| &operators[id]), readings)
    }));
    let used = by_task.iter().flat_map(|readings| one_per_core(readings));
    kernel_metrics.extend(used.flat_map(|reading| cores.other_metrics(&tasks[reading.task], reading)));
}

/// The kernel's own reading and, for a MIX kernel, that of the other kind of core.
fn one_per_core(readings: &[Reading]) -> impl Iterator<Item = &Reading> {
    readings.first().into_iter().chain(readings.iter().find(|reading| reading.core != readings[0].core))
}

struct Cores<'a> {
    device: &'a Device,
    rated_mhz: Option<f64>,
    /// The frequency's changes, by time.
    changes: Vec<(i64, f64)>,
    /// By [`Core`].
    sides: [Side; 2],
}

/// How one kind of core was programmed.
struct Side {
    cores: Option<u32>,
    /// The metrics that are columns of `kernels`.
    columns: Vec<Meter>,
    others: Vec<(Text, Meter)>,
}

impl<'a> Cores<'a> {
    fn new(device: &'a Device, texts: &Texts) -> Self {
        let side = |core| {
            let is_column = |meter: &Meter| matches!(meter.metric.formula, Formula::Busy(_) | Formula::MissRate(_));
            let (columns, others): (_, Vec<_>) = device.meters(core).into_iter().partition(is_column);
            let others = others.into_iter().map(|meter| (texts.intern(&meter.metric.name), meter)).collect();
            Side { cores: device.cores(core), columns, others }
        };
        // Like the vendor's C++, this ignores `lpmInfoConv`: its changes are logged too late to say
        // at what frequency a short kernel ran.
        let changes = device.power_changes(PowerRecord::FREQUENCY_STREAM, PowerRecord::FREQUENCY);
        Self {
            device,
            rated_mhz: device.rated_mhz(),
            changes: if changes.iter().any(|&(_, mhz)| mhz == 0.0) { Vec::new() } else { changes },
            sides: [Core::Cube, Core::Vector].map(side),
        }
    }

    fn measure(&self, task: &Task, operator: Option<&Operator>, readings: &[Reading]) -> Pmu {
        let end = if let Timing::EndedAt(end) = readings[0].timing { end } else { task.end };
        let changed = self.changes.partition_point(|&(time, _)| time <= end).checked_sub(1);
        let mhz = changed.map(|index| self.changes[index].1).or(self.rated_mhz);

        let mut pmu = Pmu::default();
        let launched = operator.map_or([None; 2], |it| [it.block_count, it.mix_block_count]);
        for (reading, launched) in one_per_core(readings).zip(launched) {
            let blocks = launched.into_iter().chain([reading.blocks]).find(|&count| count > 0);
            *pmu.usage_of(reading.core) = self.usage(task, reading, blocks, mhz);
        }
        let offered = self.capacity(task, Core::Cube).filter(|&cycles| cycles > 0.0);
        pmu.cube_utilization = pmu.cube.cycles.zip(offered).map(|(cycles, offered)| cycles as f64 / offered);
        pmu
    }

    fn usage(&self, task: &Task, reading: &Reading, blocks: Option<u32>, mhz: Option<f64>) -> CoreUsage {
        let (side, cycles) = (&self.sides[reading.core as usize], self.cycles(task, reading));
        if cycles.is_none() {
            let stream = self.device.stream(super::pmu_stream(self.device.chip));
            stream.account.remark("some cycle counts are impossible, and were left out");
        }
        // Blocks run in waves of one per core.
        let in_waves = || {
            let (blocks, cores) = (blocks?, side.cores?);
            Some(cycles? / f64::from(blocks) * f64::from(blocks.div_ceil(cores)) * 1000.0 / mhz?)
        };
        let mut usage = CoreUsage {
            cycles: cycles.and_then(|_| reading.counters.cycles.try_into().ok()),
            time_ns: if let Timing::Lasted(ns) = reading.timing { Some(ns as f64) } else { in_waves() },
            ..CoreUsage::default()
        };
        for meter in &side.columns {
            let column = match meter.metric.formula {
                Formula::Busy(pipe) => &mut usage.busy[pipe as usize],
                _ => &mut usage.icache_miss_rate,
            };
            *column = meter.read(&reading.counters.events, cycles, self.rated_mhz);
        }
        usage
    }

    fn other_metrics(&self, task: &Task, reading: &Reading) -> impl Iterator<Item = KernelMetric> {
        self.sides[reading.core as usize].others.iter().filter_map(move |(name, meter)| {
            let value = meter.read(&reading.counters.events, self.cycles(task, reading), self.rated_mhz)?;
            Some(KernelMetric {
                task: reading.task,
                core: reading.core,
                name: *name,
                formula: meter.metric.formula,
                value,
            })
        })
    }

    /// A reading's cycles, unless they are garbage.
    fn cycles(&self, task: &Task, reading: &Reading) -> Option<f64> {
        let cycles = reading.counters.cycles as f64;
        self.capacity(task, reading.core).is_none_or(|capacity| cycles <= MAX_OVERCOUNT * capacity).then_some(cycles)
    }

    /// The cycles that all cores of a kind offer during a task, at their rated frequency.
    fn capacity(&self, task: &Task, core: Core) -> Option<f64> {
        Some((task.end - task.start) as f64 / 1000.0 * self.rated_mhz? * f64::from(self.sides[core as usize].cores?))
    }
}
