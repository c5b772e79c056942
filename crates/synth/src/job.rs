//! What to generate.

use std::io;
use std::path::{Path, PathBuf};

use clap::{ArgAction, Args, Parser};

use crate::capture;
use crate::events::{Group, Role, Step, Work};
use crate::shape::Shape;
use crate::simulation::simulate;

/// A training job, and how it was profiled. The same job always gives the same bytes.
#[derive(Debug, Clone, Parser)]
pub struct Job {
    /// Decides all that is random
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
    /// The number of processes, each with one NPU
    #[arg(long, default_value_t = 4)]
    pub ranks: u32,
    /// The NPUs of one host
    #[arg(long, default_value_t = 8)]
    pub ranks_per_host: u32,
    /// The ranks that share a layer, and all-reduce after it
    #[arg(long, default_value_t = 1)]
    pub tensor_parallel: u32,
    /// The number of pipeline stages; the ranks that are left are data-parallel
    #[arg(long, default_value_t = 1)]
    pub pipeline_parallel: u32,
    /// The number of training steps, counted from 1
    #[arg(long, default_value_t = 3)]
    pub steps: u32,
    /// The layers of one stage, each of seven kernels
    #[arg(long, default_value_t = 2)]
    pub layers: u32,
    /// The profiler's level: 0 records names and times, 1 adds shapes, PMU counters and links
    #[arg(long, default_value_t = 1)]
    pub level: u32,
    /// Record as torch_npu does, with steps, operators, Python calls and allocations
    #[arg(long)]
    pub torch: bool,
    /// Sample memory, HBM and frequency at this interval
    #[arg(long, value_name = "MICROSECONDS")]
    pub sample_every: Option<u32>,
    /// Whether stream ids are 15 bits wide, as from CANN 8.5 on
    #[arg(long, default_value_t = true, action = ArgAction::Set)]
    pub expanded_ids: bool,
    /// The first task id of each stream; ids wrap after 65534
    #[arg(long, default_value_t = 0)]
    pub first_task_id: u16,
    /// The size at which a stream starts a new slice
    #[arg(long, default_value_t = 2 << 20)]
    pub slice_bytes: usize,
    /// How its work is spread.
    #[command(flatten)]
    pub shape: Shape,
    /// What is wrong with it.
    #[command(flatten)]
    pub faults: Faults,
}

/// Faults to plant, for the analyses to find.
#[derive(Debug, Clone, Args)]
#[command(next_help_heading = "Faults")]
pub struct Faults {
    /// A rank whose kernels are slow
    #[arg(long, value_name = "RANK")]
    pub slow_rank: Option<u32>,
    /// Two ranks whose link is slow
    #[arg(long, value_name = "RANK", num_args = 2)]
    pub slow_link: Vec<u32>,
    /// How many times longer those take
    #[arg(long, default_value_t = 1.5)]
    pub slowdown: f64,
    /// A rank whose data loader stalls once
    #[arg(long, value_name = "RANK")]
    pub stalled_rank: Option<u32>,
    /// The step in which it does
    #[arg(long, default_value_t = 2)]
    pub stalled_step: u32,
    /// For how long
    #[arg(long, default_value_t = 10)]
    pub stall_ms: u32,
    /// A rank that keeps one block of each step
    #[arg(long, value_name = "RANK")]
    pub leaking_rank: Option<u32>,
    /// That block's size
    #[arg(long, default_value_t = 8 << 20)]
    pub leak_bytes: i64,
    /// How far each host's clock is ahead of the one before
    #[arg(long, default_value_t = 0, allow_negative_numbers = true)]
    pub clock_skew_us: i64,
    /// A rank whose profiler starts late
    #[arg(long, value_name = "RANK")]
    pub late_rank: Option<u32>,
    /// The launches that it misses
    #[arg(long, default_value_t = 16)]
    pub missed_launches: usize,
}

/// What one rank's capture holds.
#[derive(Debug, Clone)]
pub struct RankTruth {
    /// The rank.
    pub rank: u32,
    /// Its `PROF_*` directory.
    pub path: PathBuf,
    steps: Vec<Step>,
    clock_offset_ns: i64,
}

/// One run of a kernel. Times are by its rank's clock.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct KernelTruth {
    /// The operator's name.
    pub name: String,
    /// When its launch began.
    pub launch_ns: i64,
    /// When it began.
    pub start_ns: i64,
    /// When it ended.
    pub end_ns: i64,
    /// The shapes of its inputs.
    pub inputs: Vec<Vec<u32>>,
}

impl RankTruth {
    /// Its kernels, by start.
    pub fn kernels(&self) -> impl Iterator<Item = KernelTruth> {
        self.steps.iter().flat_map(|step| &step.launches).filter_map(|launch| {
            let Work::Kernel(operator) = launch.work else { return None };
            let [launch_ns, start_ns, end_ns] =
                [launch.node().start, launch.run.start, launch.run.end].map(|ns| ns + self.clock_offset_ns);
            let (name, inputs) = (launch.variant.name(&operator.name()), launch.variant.inputs(operator.inputs));
            Some(KernelTruth { name, launch_ns, start_ns, end_ns, inputs })
        })
    }
}

impl Default for Job {
    fn default() -> Self {
        Self::parse_from(["defaults"])
    }
}

impl Default for Faults {
    fn default() -> Self {
        Job::default().faults
    }
}

impl Job {
    /// Writes one capture per rank into `directory`.
    pub fn write(&self, directory: &Path) -> io::Result<Vec<RankTruth>> {
        let shared_by = self.tensor_parallel.saturating_mul(self.pipeline_parallel);
        if shared_by == 0 || self.ranks_per_host == 0 || !self.ranks.is_multiple_of(shared_by) {
            return Err(io::Error::other("the ranks must divide by the tensor and pipeline parallelism"));
        }
        let write = |(rank, mut steps): (u32, Vec<Step>)| {
            if let Some(first) = steps.first_mut().filter(|_| self.faults.late_rank == Some(rank)) {
                first.launches.drain(..self.faults.missed_launches.min(first.launches.len()));
            }
            let path = capture::write(directory, self, rank, &steps)?;
            Ok(RankTruth { rank, path, steps, clock_offset_ns: self.clock_offset_ns(rank) })
        };
        (0..).zip(simulate(self)).map(write).collect()
    }

    pub(crate) fn host_of(&self, rank: u32) -> u32 {
        rank / self.ranks_per_host
    }

    /// How far a rank's clock is ahead of rank 0's.
    pub fn clock_offset_ns(&self, rank: u32) -> i64 {
        i64::from(self.host_of(rank)) * self.faults.clock_skew_us * 1000
    }

    pub(crate) fn group(&self, role: Role, rank: u32) -> Group {
        let (tensor, per_stage) = (self.tensor_parallel, self.ranks / self.pipeline_parallel);
        let (stride, size) = match role {
            Role::Tensor => (1, tensor),
            Role::Data => (tensor, per_stage / tensor),
            Role::Pipeline => (per_stage, self.pipeline_parallel),
            Role::World => (1, self.ranks),
        };
        Group { role, first: rank - rank / stride % size * stride, stride, size }
    }
}
