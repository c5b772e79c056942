//! A core's performance counters, and how `sample.json` says that they were set up.

use npulake_format::device::{Core, HwtsPmu, Meter, Setup};

use crate::sources::raw::Device;

/// The most events that any chip counts at once.
const MAX_EVENTS: usize = 10;

#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Counters {
    pub cycles: u64,
    pub events: [u64; MAX_EVENTS],
}

impl Counters {
    #[inline]
    pub fn new<const N: usize>(cycles: u64, counted: [u64; N]) -> Self {
        let mut events = [0; MAX_EVENTS];
        events[..N].copy_from_slice(&counted);
        Self { cycles, events }
    }

    #[inline]
    pub fn add(&mut self, other: &Self) {
        self.cycles = self.cycles.saturating_add(other.cycles);
        self.events.iter_mut().zip(other.events).for_each(|(sum, count)| *sum = sum.saturating_add(count));
    }
}

impl Device {
    /// Whether a stream of counters holds samples, which have another layout than kernels' records.
    pub fn is_sampled(&self, stem: &str) -> bool {
        self.samples(if stem == HwtsPmu::VECTOR_STREAM { Core::Vector } else { Core::Cube })
    }

    /// The metrics that a kind of core was set up for.
    pub fn meters(&self, core: Core) -> Vec<Meter> {
        let (group, events) = match core {
            Core::Cube => ("ai_core_metrics", "ai_core_profiling_events"),
            Core::Vector => ("aiv_metrics", "aiv_profiling_events"),
        };
        let (group, is_sampled) = (self.sample.text(group).unwrap_or_default(), self.samples(core));
        Setup { chip: self.chip, group, core, is_sampled }.meters(&self.sample.events(events))
    }

    fn samples(&self, core: Core) -> bool {
        let mode = if core == Core::Cube { "ai_core_profiling_mode" } else { "aiv_profiling_mode" };
        self.sample.text(mode) == Some("sample-based")
    }
}
