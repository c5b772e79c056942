//! Counters to metrics.

use npulake_format::device::{Core, PowerRecord, StarsPmu};
use rayon::prelude::*;

use super::pmu::Reading;
use crate::activity::{Activity, CoreUsage, Id, Operator, Pipe, Pmu, Task};
use crate::sources::raw::Device;

/// The events whose sum is a pipe's busy cycles, for each metric group that measures pipes.
fn pipe_events(group: &str) -> &'static [(Pipe, &'static [u32])] {
    use Pipe::{Fixpipe, Mac, Mte1, Mte2, Mte3, Scalar, Vec};
    match group {
        "PipeUtilization" => {
            &[(Vec, &[0x8]), (Mac, &[0xa]), (Scalar, &[0x9]), (Mte1, &[0xb]), (Mte2, &[0xc]), (Mte3, &[0xd])]
        }
        "PipeUtilizationExct" => {
            &[(Mac, &[0x416, 0x417]), (Scalar, &[0x9]), (Mte1, &[0x302]), (Mte2, &[0xc]), (Fixpipe, &[0x303])]
        }
        "PipelineExecuteUtilization" => &[
            (Vec, &[0x12c]),
            (Mac, &[0x49, 0x4a]),
            (Scalar, &[0x9]),
            (Mte1, &[0x302]),
            (Mte2, &[0xc]),
            (Mte3, &[0xd]),
            (Fixpipe, &[0x303]),
        ],
        _ => &[],
    }
}

const ICACHE_REQUESTS: u32 = 0x54;
const ICACHE_MISSES: u32 = 0x55;

/// How far a cycle count may exceed what the cores can do in the task's time before it is garbage.
const MAX_OVERCOUNT: f64 = 4.0;

/// Gives each task that has readings its metrics.
pub(in crate::sources::raw) fn attach_metrics(device: &Device, readings: &[Reading], activity: &mut Activity) {
    let meter = Meter::new(device);
    let Activity { tasks, operators, pmu, .. } = activity;
    let by_task: Vec<&[Reading]> =
        readings.chunk_by(|a, b| a.task == b.task).filter(|all| all[0].blocks == 0).collect();
    for (index, readings) in by_task.iter().enumerate() {
        tasks[readings[0].task].pmu = Some(Id::new(pmu.len() + index));
    }
    pmu.par_extend(by_task.par_iter().map(|readings| {
        let task = &tasks[readings[0].task];
        meter.measure(task, task.operator.map(|id| &operators[id]), readings)
    }));
}

struct Meter<'a> {
    device: &'a Device,
    rated_mhz: Option<f64>,
    /// The frequency's changes, by time.
    changes: Vec<(i64, f64)>,
    cube: Side,
    vector: Side,
}

/// How one kind of core was programmed.
struct Side {
    cores: Option<u32>,
    events: Vec<u32>,
    pipes: &'static [(Pipe, &'static [u32])],
}

impl<'a> Meter<'a> {
    fn new(device: &'a Device) -> Self {
        let side = |core, group, events| Side {
            cores: device.cores(core),
            events: device.sample.events(events),
            pipes: pipe_events(device.sample.text(group).unwrap_or_default()),
        };
        // Like the vendor's C++, this ignores `lpmInfoConv`: its changes are logged too late to say
        // at what frequency a short kernel ran.
        let changes = device.power_changes(PowerRecord::FREQUENCY_STREAM, PowerRecord::FREQUENCY);
        Self {
            device,
            rated_mhz: device.rated_mhz(),
            changes: if changes.iter().any(|&(_, mhz)| mhz == 0.0) { Vec::new() } else { changes },
            cube: side(Core::Cube, "ai_core_metrics", "ai_core_profiling_events"),
            vector: side(Core::Vector, "aiv_metrics", "aiv_profiling_events"),
        }
    }

    /// `readings` starts with the kernel's own. For a MIX kernel, the blocks on the other kind of
    /// core follow.
    fn measure(&self, task: &Task, operator: Option<&Operator>, readings: &[Reading]) -> Pmu {
        let main = &readings[0];
        let counted = |count: Option<u32>| count.filter(|&count| count > 0);
        let changed = self.changes.partition_point(|&(time, _)| time <= main.end).checked_sub(1);
        let mhz = changed.map(|index| self.changes[index].1).or(self.rated_mhz);

        let own = self.usage(task, main, counted(operator.and_then(|it| it.block_count)), mhz);
        let other = readings.iter().find(|reading| reading.blocks > 0 && reading.core != main.core).map(|reading| {
            self.usage(task, reading, counted(operator.and_then(|it| it.mix_block_count)).or(Some(reading.blocks)), mhz)
        });
        let (cube, vector) = match main.core {
            Core::Cube => (own, other.unwrap_or_default()),
            Core::Vector => (other.unwrap_or_default(), own),
        };
        let offered = self.capacity(task, &self.cube).filter(|&cycles| cycles > 0.0);
        let cube_utilization = cube.cycles.zip(offered).map(|(cycles, offered)| cycles as f64 / offered);
        Pmu { cube, vector, cube_utilization }
    }

    fn usage(&self, task: &Task, reading: &Reading, blocks: Option<u32>, mhz: Option<f64>) -> CoreUsage {
        let side = if reading.core == Core::Cube { &self.cube } else { &self.vector };
        let count = |event: &u32| Some(*reading.counters.get(side.events.iter().position(|it| it == event)?)? as f64);
        let share = |part: f64, whole: f64| if whole > 0.0 { part / whole } else { 0.0 };
        let icache_miss_rate =
            count(&ICACHE_MISSES).zip(count(&ICACHE_REQUESTS)).map(|(misses, all)| share(misses, all));

        let cycles = reading.cycles as f64;
        if self.capacity(task, side).is_some_and(|capacity| cycles > MAX_OVERCOUNT * capacity) {
            self.device.stream(StarsPmu::STREAM).account.remark("some cycle counts are impossible, and were left out");
            return CoreUsage { icache_miss_rate, ..CoreUsage::default() };
        }
        let mut busy = [None; 7];
        for (pipe, events) in side.pipes {
            busy[*pipe as usize] = events.iter().map(count).sum::<Option<f64>>().map(|sum| share(sum, cycles));
        }
        // Blocks run in waves of one per core.
        let time_ns = blocks.zip(side.cores).zip(mhz).map(|((blocks, cores), mhz)| {
            cycles / f64::from(blocks) * f64::from(blocks.div_ceil(cores)) * 1000.0 / mhz
        });
        CoreUsage { cycles: reading.cycles.try_into().ok(), time_ns, icache_miss_rate, busy }
    }

    /// The cycles that all cores of a kind offer during a task, at their rated frequency.
    fn capacity(&self, task: &Task, side: &Side) -> Option<f64> {
        Some((task.end - task.start) as f64 / 1000.0 * self.rated_mhz? * f64::from(side.cores?))
    }
}
