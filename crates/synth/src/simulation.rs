//! Runs a job in lockstep. Ranks are numbered by tensor, then data, then pipeline position.

use std::ops::Range;

use fastrand::Rng;

use crate::Job;
use crate::events::{Collective, Group, Launch, Role, START_NS, Step, TICK_NS, Work};
use crate::model::{ACTIVATION_BYTES, GRADIENT_BYTES, LAYER, Operator};

/// Bytes per nanosecond, inside a host and between hosts.
const HCCS_RATE: f64 = 28.0;
const ROCE_RATE: f64 = 22.0;
/// The least that each phase of a collective takes.
const HANDSHAKE_NS: i64 = 200 * TICK_NS;

/// Each rank's steps.
pub(crate) fn simulate(job: &Job) -> Vec<Vec<Step>> {
    let idle =
        Rank { host_ns: START_NS + 2_000_000, compute_ns: 0, communication_ns: 0, launches: 0, steps: Vec::new() };
    let mut simulation = Simulation { job, random: Rng::with_seed(job.seed), ranks: vec![idle; job.ranks as usize] };
    (1..=job.steps).for_each(|step| simulation.step(step));
    simulation.ranks.into_iter().map(|rank| rank.steps).collect()
}

/// When a rank's host and streams are next free.
#[derive(Clone)]
struct Rank {
    host_ns: i64,
    compute_ns: i64,
    communication_ns: i64,
    launches: u32,
    steps: Vec<Step>,
}

struct Simulation<'a> {
    job: &'a Job,
    random: Rng,
    ranks: Vec<Rank>,
}

impl Simulation<'_> {
    fn step(&mut self, number: u32) {
        let job = self.job;
        for rank in 0..job.ranks {
            let is_stalled = job.faults.stalled_rank == Some(rank) && job.faults.stalled_step == number;
            let loading = self.about(150e3) + if is_stalled { i64::from(job.faults.stall_ms) * 1_000_000 } else { 0 };
            let Rank { host_ns, steps, .. } = &mut self.ranks[rank as usize];
            steps.push(Step { loading: *host_ns..*host_ns + loading, launches: Vec::new(), synchronising: 0..0 });
            *host_ns += loading + 20_000;
        }

        let per_stage = job.ranks / job.pipeline_parallel;
        for stage in 0..job.pipeline_parallel {
            let ranks = stage * per_stage..(stage + 1) * per_stage;
            // The last stage has one layer more, as it would for the loss.
            let is_last = stage + 1 == job.pipeline_parallel;
            for _ in 0..job.layers + u32::from(is_last && stage > 0) {
                ranks.clone().for_each(|rank| LAYER.iter().for_each(|operator| self.kernel(rank, operator)));
                self.all_reduce(ranks.clone(), Role::Tensor, ACTIVATION_BYTES);
            }
            for rank in ranks.clone().filter(|_| !is_last) {
                let pair = [("hcom_send_", rank), ("hcom_receive_", rank + per_stage)];
                self.collective(job.group(Role::Pipeline, rank), &pair, ACTIVATION_BYTES);
            }
            // The gradients travel while the optimizer's first kernel runs.
            for _ in 0..job.shape.buckets {
                self.all_reduce(ranks.clone(), Role::Data, GRADIENT_BYTES.div_ceil(job.shape.buckets.into()));
            }
            ranks.for_each(|rank| self.kernel(rank, &LAYER[1]));
        }
        self.all_reduce(0..job.ranks, Role::World, 64);

        for index in 0..self.ranks.len() {
            let latency = self.about(10e3);
            let Rank { host_ns, compute_ns, communication_ns, steps, .. } = &mut self.ranks[index];
            let done = (*host_ns).max(*compute_ns).max(*communication_ns) + latency;
            steps.last_mut().into_iter().for_each(|step| step.synchronising = *host_ns..done);
            *host_ns = done + 20_000;
        }
    }

    fn kernel(&mut self, rank: u32, operator: &'static Operator) {
        let slowdown = if self.job.faults.slow_rank == Some(rank) { self.job.faults.slowdown } else { 1.0 };
        let duration = self.about(f64::from(operator.micros) * 1e3 * slowdown);
        let (call, start) = self.call(rank, false);
        self.ranks[rank as usize].compute_ns = start + duration;
        self.record(rank, call, start..start + duration, Work::Kernel(operator));
    }

    /// One all-reduce in each group of a role that has more than one of these ranks.
    fn all_reduce(&mut self, ranks: Range<u32>, role: Role, bytes: u64) {
        for (rank, group) in ranks.map(|rank| (rank, self.job.group(role, rank))) {
            if group.first == rank && group.size > 1 {
                self.collective(group, &group.ranks().map(|rank| ("hcom_allReduce_", rank)).collect::<Vec<_>>(), bytes);
            }
        }
    }

    fn collective(&mut self, group: Group, members: &[(&'static str, u32)], bytes: u64) {
        let calls: Vec<_> = members.iter().map(|&(_, rank)| self.call(rank, true)).collect();
        let all_there = calls.iter().map(|(_, start)| start + HANDSHAKE_NS).max().unwrap_or_default();
        let mut parts = Vec::new();
        for (index, &(op_type, rank)) in members.iter().enumerate() {
            let peer = members[(index + 1) % members.len()].1;
            let rate = if self.job.host_of(rank) == self.job.host_of(peer) { HCCS_RATE } else { ROCE_RATE };
            let is_slow = self.job.faults.slow_link == [rank, peer] || self.job.faults.slow_link == [peer, rank];
            let under_way =
                HANDSHAKE_NS + self.about(bytes as f64 / rate * if is_slow { self.job.faults.slowdown } else { 1.0 });
            let transfer = all_there..all_there + if op_type == "hcom_receive_" { 0 } else { under_way };
            parts.push(Collective { op_type, group, bytes, peer, transfer });
        }
        let done = parts.iter().map(|part| part.transfer.end).max().unwrap_or_default() + HANDSHAKE_NS;

        for ((&(_, rank), (call, start)), part) in members.iter().zip(calls).zip(parts) {
            let end = done + self.random.i64(0..100) * TICK_NS;
            let state = &mut self.ranks[rank as usize];
            state.communication_ns = end;
            if group.role != Role::Data {
                state.compute_ns = end;
            }
            self.record(rank, call, start..end, Work::Collective(Box::new(part)));
        }
    }

    /// The host's next call, and when the device can start what it launches.
    fn call(&mut self, rank: u32, is_collective: bool) -> (Range<i64>, i64) {
        let [length, latency, pause, gap] = [30e3, 8e3, 25e3, 1e3].map(|ns| self.about(ns));
        let state = &mut self.ranks[rank as usize];
        let call = state.host_ns..state.host_ns + length;
        let busy_until = state.compute_ns.max(if is_collective { state.communication_ns } else { 0 });
        let start = (call.end + latency).max(busy_until + gap);
        // A stream's queue is short, so the host cannot run far ahead.
        state.host_ns = (call.end + pause).max(start - 20_000_000);
        (call, start)
    }

    fn record(&mut self, rank: u32, call: Range<i64>, run: Range<i64>, work: Work) {
        let Rank { launches, steps, .. } = &mut self.ranks[rank as usize];
        if let Some(step) = steps.last_mut() {
            step.launches.push(Launch { call, run, work, variant: self.job.shape.variant(*launches) });
            *launches += 1;
        }
    }

    /// Within 3% of `ns`, in whole ticks, so that a conversion must give back this very time.
    fn about(&mut self, ns: f64) -> i64 {
        (ns * (0.97 + 0.06 * self.random.f64())) as i64 / TICK_NS * TICK_NS
    }
}
