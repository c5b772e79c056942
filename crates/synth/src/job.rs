//! A simulated job: when each rank launches and runs each kernel.

use std::io;
use std::path::{Path, PathBuf};

use clap::{ArgAction, Parser};
use fastrand::Rng;

use crate::capture::{CaptureWriter, KernelRun, TICK_NS};
use crate::model::LAYER;

const RANKS_PER_HOST: u32 = 8;
const COMPUTE_STREAM: u16 = 2;

/// What to generate. The same job always gives the same bytes.
#[derive(Debug, Clone, Parser)]
pub struct Job {
    /// Decides all that is random
    #[arg(long, default_value_t = 1)]
    pub seed: u64,
    /// The number of processes, each with one NPU
    #[arg(long, default_value_t = 4)]
    pub ranks: u32,
    /// The number of training steps
    #[arg(long, default_value_t = 3)]
    pub steps: u32,
    /// The model's layers, each of seven kernels
    #[arg(long, default_value_t = 2)]
    pub layers: u32,
    /// The profiler's level: 0 records names and times, 1 adds shapes and PMU counters
    #[arg(long, default_value_t = 1)]
    pub level: u32,
    /// Whether stream ids are 15 bits wide, as from CANN 8.5 on
    #[arg(long, default_value_t = true, action = ArgAction::Set)]
    pub expanded_ids: bool,
    /// The first task id of each stream; ids wrap after 65534
    #[arg(long, default_value_t = 0)]
    pub first_task_id: u16,
    /// The size at which a stream starts a new slice
    #[arg(long, default_value_t = 2 << 20)]
    pub slice_bytes: usize,
}

/// What one rank's capture holds.
#[derive(Debug, Clone)]
pub struct RankTruth {
    /// The rank.
    pub rank: u32,
    /// Its capture.
    pub path: PathBuf,
    /// Its kernels, by start.
    pub kernels: Vec<KernelTruth>,
}

/// One run of a kernel.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct KernelTruth {
    /// The operator's name.
    pub name: String,
    /// When its launch began, in Unix time.
    pub launch_ns: i64,
    /// When it began.
    pub start_ns: i64,
    /// When it ended.
    pub end_ns: i64,
    /// The shapes of its inputs.
    pub inputs: &'static [&'static [u32]],
}

impl Default for Job {
    fn default() -> Self {
        Self::parse_from(["defaults"])
    }
}

impl Job {
    /// Writes one `PROF_*` directory per rank into `directory`.
    pub fn write(&self, directory: &Path) -> io::Result<Vec<RankTruth>> {
        let mut random = Rng::with_seed(self.seed);
        (0..self.ranks).map(|rank| self.write_rank(directory, rank, random.fork())).collect()
    }

    fn write_rank(&self, directory: &Path, rank: u32, mut random: Rng) -> io::Result<RankTruth> {
        let mut capture = CaptureWriter::new(
            directory,
            self,
            rank,
            rank / RANKS_PER_HOST,
            (rank % RANKS_PER_HOST) as u16,
            random.fork(),
        )?;
        // Whole ticks of both clocks, so that a conversion must give back these very times.
        let mut about = |micros: u32| (f64::from(micros) * (970.0 + 60.0 * random.f64())) as i64 / TICK_NS * TICK_NS;
        let (mut host_ns, mut device_ns) = (capture.start_ns() + about(2000), 0);
        let mut kernels = Vec::new();

        for _ in 0..self.steps {
            for operator in (0..self.layers).flat_map(|_| LAYER) {
                let call = host_ns..host_ns + about(30);
                let start_ns = (call.end + about(8)).max(device_ns + about(1));
                let run = KernelRun {
                    operator,
                    stream: COMPUTE_STREAM,
                    call: call.clone(),
                    run: start_ns..start_ns + about(operator.micros),
                };
                let launch_ns = capture.kernel(&run)?;
                kernels.push(KernelTruth {
                    name: operator.name(),
                    launch_ns,
                    start_ns,
                    end_ns: run.run.end,
                    inputs: operator.inputs,
                });
                // A stream's queue is short, so the host cannot run far ahead.
                (host_ns, device_ns) = ((call.end + about(15)).max(start_ns - about(5000)), run.run.end);
            }
            let synchronised = device_ns.max(host_ns) + about(10);
            capture.call("aclrtSynchronizeStream", host_ns..synchronised)?;
            host_ns = synchronised + about(150);
        }
        Ok(RankTruth { rank, path: capture.finish(host_ns)?, kernels })
    }
}
