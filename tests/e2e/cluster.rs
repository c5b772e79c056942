//! Planted faults are found, wherever they are; a healthy job has no findings.

use npulake_synth::{Faults, Job};
use proptest::prelude::*;

use crate::harness::{Scratch, case};

const FINDINGS: &str = "SELECT kind, rank_id, step_id, size_bytes FROM findings ORDER BY kind";

/// Two stages of two tensor-parallel pairs, each pair on a host of its own.
fn job(seed: u64, faults: Faults) -> Job {
    Job {
        seed,
        ranks: 8,
        ranks_per_host: 2,
        tensor_parallel: 2,
        pipeline_parallel: 2,
        steps: 4,
        layers: 3,
        torch: true,
        faults,
        ..Job::default()
    }
}

fn converted(job: &Job) -> Scratch {
    let scratch = Scratch::new();
    job.write(&scratch.path("in")).unwrap();
    scratch.convert("in").expect(0);
    scratch
}

#[test]
fn the_training_job_s_summary_names_its_five_faults() {
    let scratch = Scratch::with(case("training-job").join("capture"));
    let summary = scratch.run(["analyze", "lake"]).expect(0);
    assert!(summary.stdout.lines().count() <= 40, "{}", summary.stdout);
    summary
        .says("Rank 2 computes 35% longer than its peers")
        .says("ROCE link between ranks 1 and 3 is 2.9 times slower")
        .says("The clock of node-b is 7.25 ms ahead")
        .says("Rank 1 leaks 6.0 MiB per step, allocated in monitor.py(38): record_activation")
        .says("Rank 0 sat idle for 18.54 ms in step 13: data loading, in data.py(52): __next__");

    let blamed = scratch.rows("SELECT rank_id, cause FROM stragglers WHERE caused_wait_ns > 0 ORDER BY 1");
    assert_eq!(blamed, ["0,host_stall", "2,slow_compute"]);
    let errors = "SELECT count(offset_ns), max(abs(offset_ns - rank_id / 2 * 7250000)) < 5000 FROM clock_offsets";
    assert_eq!(scratch.row(errors), "4,true");
}

#[test]
fn diff_shows_the_slow_rank_s_computing_first() {
    let scratch =
        converted(&Job { ranks: 2, faults: Faults { slow_rank: Some(1), ..Faults::default() }, ..Job::default() });
    let changes = scratch.run(["diff", "lake", "default:0", "default:1", "--format=csv"]).expect(0).stdout;
    assert!(changes.lines().take(3).any(|line| line.starts_with("time,computing,")), "{changes}");
    assert!(changes.lines().find(|line| line.starts_with("kernel,")).unwrap().contains("FlashAttentionScore"));
    scratch.run(["diff", "lake", "default", "default:7"]).expect(1).says("has no rank 7");
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 3, max_shrink_iters: 0, ..ProptestConfig::default() })]

    #[test]
    fn a_healthy_job_has_no_findings_even_if_a_profiler_starts_late(seed: u64, late in 0..8u32, missed_launches in 0..26usize, torch: bool) {
        let faults = Faults { late_rank: Some(late), missed_launches, ..Faults::default() };
        let scratch = converted(&Job { torch, ..job(seed, faults) });
        prop_assert_eq!(scratch.rows("SELECT description FROM findings"), [""; 0]);
        prop_assert_eq!(scratch.row("SELECT max(abs(offset_ns)) < 5000, count(offset_ns) FROM clock_offsets"), "true,8");
    }

    #[test]
    fn a_slow_rank_is_blamed_and_its_victims_are_not(seed: u64, rank in 0..8u32, slowdown in 1.15..2.0f64, torch: bool) {
        let scratch = converted(&Job { torch, ..job(seed, Faults { slow_rank: Some(rank), slowdown, ..Faults::default() }) });
        prop_assert_eq!(scratch.rows(FINDINGS), [format!("straggler,{rank},,")]);
    }

    #[test]
    fn a_stall_and_a_leak_are_placed(seed: u64, stalled in 0..8u32, stalled_step in 2..5u32, stall_ms in 8..40u32, leaking in 0..8u32, leak_bytes in 1i64 << 16..1 << 26) {
        let faults = Faults { stalled_rank: Some(stalled), stalled_step, stall_ms, leaking_rank: Some(leaking), leak_bytes, ..Faults::default() };
        let expected = [format!("memory_leak,{leaking},,{leak_bytes}"), format!("stall,{stalled},{stalled_step},"), format!("straggler,{stalled},{stalled_step},")];
        prop_assert_eq!(converted(&job(seed, faults)).rows(FINDINGS), expected);
    }

    #[test]
    fn a_slow_link_and_skewed_clocks_are_measured(seed: u64, rank in prop::sample::select(vec![0, 1, 4, 5]), slowdown in 1.5..4.0f64, clock_skew_us in -20_000..20_000i64, late in 0..8u32) {
        let faults = Faults { slow_link: vec![rank, rank + 2], slowdown, clock_skew_us, late_rank: Some(late), ..Faults::default() };
        let scratch = converted(&job(seed, faults));
        prop_assert_eq!(scratch.rows("SELECT kind, rank_id FROM findings WHERE kind <> 'clock_offset'"), [format!("slow_link,{rank}")]);
        let errors = format!("SELECT count(offset_ns), max(abs(offset_ns - rank_id / 2 * {clock_skew_us} * 1000)) < 5000 FROM clock_offsets");
        prop_assert_eq!(scratch.row(&errors), "8,true");
    }
}
