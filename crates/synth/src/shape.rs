//! The ways in which a job can be unlike the usual one.

use clap::{Args, value_parser};

use crate::Job;

/// Threads of one role have ids this far apart, so that no two ranks share one.
const THREAD_STRIDE: u32 = 100_000;

/// How a job's work is spread. With `--steps`, `--layers` and `--sample-every`, this makes
/// captures that are extreme in one respect.
#[derive(Debug, Clone, Args)]
#[command(next_help_heading = "Shape")]
pub struct Shape {
    /// The threads that launch in turn
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u32).range(1..=40_000))]
    pub threads: u32,
    /// The streams that run kernels in turn
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u16).range(1..=2_000))]
    pub streams: u16,
    /// Give each launch a kernel name, an input shape, an operator and a Python function of its own
    #[arg(long)]
    pub distinct_names: bool,
    /// The Python calls that nest between a step's function and its operators'
    #[arg(long, default_value_t = 0, value_parser = value_parser!(u32).range(..=5_000))]
    pub python_depth: u32,
    /// The all-reduces that carry a stage's gradients
    #[arg(long, default_value_t = 1, value_parser = value_parser!(u32).range(1..))]
    pub buckets: u32,
}

/// What sets one launch apart from the others of its operator.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Variant {
    /// What is added to the ids of its threads.
    pub thread_offset: u32,
    /// Which of the compute streams it takes, from 0.
    pub lane: u16,
    tag: Option<u32>,
}

impl Default for Shape {
    fn default() -> Self {
        Job::default().shape
    }
}

impl Shape {
    /// The variant of a rank's launch, counted from 0.
    pub(crate) fn variant(&self, launch: u32) -> Variant {
        Variant {
            thread_offset: launch % self.threads.max(1) * THREAD_STRIDE,
            lane: (launch % u32::from(self.streams.max(1))) as u16,
            tag: self.distinct_names.then_some(launch + 1),
        }
    }
}

impl Variant {
    pub fn name(self, usual: &str) -> String {
        self.tag.map_or_else(|| usual.into(), |tag| format!("{usual}_{tag}"))
    }

    pub fn inputs(self, usual: &[&[u32]]) -> Vec<Vec<u32>> {
        usual.iter().map(|shape| shape.to_vec()).chain(self.tag.map(|tag| vec![tag])).collect()
    }
}
