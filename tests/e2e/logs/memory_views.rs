use super::planted;
use crate::harness::{Scratch, case};

#[test]
fn the_training_job_has_exactly_its_planted_leak_and_its_peaks_add_up() {
    let scratch = Scratch::with(case("training-job/capture"));
    let leak = &planted("training-job")["faults"]["leak"];
    let expected = ["rank", "python_function", "operator", "bytes_per_step"].map(|key| leak[key].to_string());
    let found = scratch.row("SELECT rank_id, name, operator, bytes_per_step FROM memory_leaks");
    assert_eq!(found, expected.join(",").replace('"', ""));

    let parts = "SELECT rank_id, sum(live_bytes) FROM memory_at_peak WHERE pool = 'PTA' GROUP BY 1 ORDER BY 1";
    let peaks = scratch.rows("SELECT rank_id, peak_live_bytes FROM memory_peaks WHERE pool = 'PTA' ORDER BY 1");
    assert_eq!((peaks.len(), scratch.rows(parts)), (4, peaks));
}

#[test]
fn the_views_of_the_ge_log_account_for_its_planted_blocks() {
    let (scratch, planted) = (Scratch::with(case("ge-memory-log")), planted("ge-memory-log"));
    let totals = [
        ("peak_live_bytes FROM memory_peaks", &planted["peak_live_bytes"]),
        ("peak_reserved_bytes FROM memory_peaks", &planted["peak_pool_bytes"]),
        ("sum(live_bytes) FROM memory_at_peak WHERE NOT is_older", &planted["peak_live_bytes"]),
        ("sum(final_live_bytes) FROM ge_stream_memory", &planted["final_live_bytes"]),
        ("sum(count) FROM ge_wandering", &planted["events"]["wander"]),
        ("sum(block_count) FROM ge_recycling_delay", &planted["events"]["birth_recycle"]),
        ("sum(parked_count) FROM ge_recycling_delay", &planted["events"]["borrow_recycle"]),
    ];
    for (query, expected) in totals {
        assert_eq!(scratch.row(&format!("SELECT {query}")), expected.to_string(), "{query}");
    }
}
