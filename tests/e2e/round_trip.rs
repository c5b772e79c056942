//! What the generator writes, a conversion gives back; and damage never makes it give anything else.

use std::collections::HashSet;
use std::fs;

use npulake_synth::{Job, RankTruth, Shape};
use proptest::prelude::*;

use crate::harness::{Scratch, edit, files_in};

const KERNELS: &str = "SELECT rank_id, name, launch_ns, start_ns, end_ns, replace(input_shapes, ',', 'x') FROM kernels";

fn expected(ranks: &[RankTruth], has_shapes: bool) -> Vec<String> {
    let mut rows = Vec::new();
    for rank in ranks {
        for kernel in rank.kernels() {
            let shape = |shape: &Vec<u32>| shape.iter().map(u32::to_string).collect::<Vec<_>>().join("x");
            let shapes =
                if has_shapes { kernel.inputs.iter().map(shape).collect::<Vec<_>>().join(";") } else { String::new() };
            rows.push(format!(
                "{},{},{},{},{},{shapes}",
                rank.rank, kernel.name, kernel.launch_ns, kernel.start_ns, kernel.end_ns
            ));
        }
    }
    rows
}

fn jobs() -> impl Strategy<Value = Job> {
    let first_task_id = prop_oneof![Just(0), 0x7FF0..0x8000u16, 65_510..65_535u16];
    (any::<u64>(), 1..3u32, 0..2u32, any::<bool>(), first_task_id, 500..20_000usize).prop_map(
        |(seed, ranks, level, expanded_ids, first_task_id, slice_bytes)| Job {
            seed,
            ranks,
            level,
            expanded_ids,
            first_task_id,
            slice_bytes,
            sample_every: Some(500),
            ..Job::default()
        },
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 16, max_shrink_iters: 16, ..ProptestConfig::default() })]

    #[test]
    fn every_kernel_comes_back_to_the_nanosecond(job in jobs()) {
        let scratch = Scratch::new();
        let truth = job.write(&scratch.path("in")).unwrap();
        scratch.convert("in").expect(0);
        prop_assert_eq!(scratch.rows(&format!("{KERNELS} ORDER BY rank_id, start_ns")), expected(&truth, job.level > 0));
    }

    #[test]
    fn losing_part_of_a_slice_is_reported_and_invents_nothing(job in jobs(), pick: prop::sample::Index, kept in 0.0..1.0f64, is_removed: bool) {
        let scratch = Scratch::new();
        let truth = job.write(&scratch.path("in")).unwrap();
        let mut slices = files_in(&scratch.path("in"));
        slices.retain(|file| file.extension().is_some_and(|it| it.to_str().unwrap().starts_with("slice_")));
        let slice = pick.get(&slices);
        if is_removed {
            fs::remove_file(slice).unwrap();
        } else {
            edit(slice, |bytes| bytes.truncate((bytes.len() as f64 * kept) as usize));
        }

        scratch.convert("in").expect(3);
        let size: u64 = slices.iter().filter_map(|file| file.metadata().ok()).map(|file| file.len()).sum();
        prop_assert_eq!(scratch.row("SELECT sum(read_bytes) FROM diagnostics WHERE stream LIKE '%/data/%'"), size.to_string());

        // A kernel may lose its name, but never takes another's.
        let true_runs: HashSet<_> = truth.iter().flat_map(RankTruth::kernels).map(|it| format!("{},{},{}", it.name, it.start_ns, it.end_ns)).collect();
        let named = "SELECT name, start_ns, end_ns FROM kernels WHERE name LIKE 'aclnn%' AND (context_id = 0 OR name NOT LIKE '%Attention%')";
        for run in scratch.rows(named) {
            prop_assert!(true_runs.contains(&run), "{} after damage to {}", run, slice.display());
        }
    }
}

#[test]
fn ids_that_wrap_are_joined_by_time_when_the_device_lost_its_flips() {
    let scratch = Scratch::new();
    let job = Job { ranks: 1, steps: 10, layers: 1000, level: 0, ..Job::default() };
    let truth = job.write(&scratch.path("in")).unwrap();
    let flips = files_in(&scratch.path("in")).into_iter().filter(|file| file.to_str().unwrap().contains("ts_track"));
    assert!(flips.map(|file| fs::remove_file(file).unwrap()).count() > 0);
    scratch.convert("in").expect(0);
    assert!(scratch.rows(&format!("{KERNELS} ORDER BY start_ns")) == expected(&truth, false));
}

#[test]
fn a_job_of_any_shape_comes_back_with_its_threads_streams_names_and_stacks() {
    let scratch = Scratch::new();
    let shape = Shape { threads: 5, streams: 3, distinct_names: true, python_depth: 40, buckets: 4 };
    let truth = Job { ranks: 2, torch: true, shape, ..Job::default() }.write(&scratch.path("in")).unwrap();
    scratch.convert("in").expect(0);
    assert_eq!(scratch.rows(&format!("{KERNELS} ORDER BY rank_id, start_ns")), expected(&truth, true));

    let of_rank = |columns: &str, table: &str| scratch.row(&format!("SELECT {columns} FROM {table} WHERE rank_id = 0"));
    let kernels = "count(step_id), count(DISTINCT name), count(DISTINCT torch_op), count(DISTINCT stream_id)";
    assert_eq!(of_rank(kernels, "kernels"), "45,45,45,3");
    assert_eq!(of_rank("count(DISTINCT thread_id)", "api_calls"), "5");
    assert_eq!(of_rank("count(DISTINCT thread_id), max(depth)", "python_calls"), "5,41");
    assert_eq!(of_rank("count(*)", "comm_ops"), "15");
}

#[test]
fn ranks_that_are_exported_at_once_are_listed_in_order_and_keep_their_own_kernels() {
    let scratch = Scratch::new();
    let truth = Job { ranks: 3, steps: 1, level: 0, ..Job::default() }.write(&scratch.path("in")).unwrap();
    let listing = scratch.run(["export", "msprof", "in", "-o", "out"]).expect(0).stdout;
    assert_eq!(listing.lines().count(), truth.len());
    for (line, rank) in listing.lines().zip(&truth) {
        let folder = scratch.path(line.split_once(": ").unwrap().0);
        let summary = fs::read_to_string(folder.join("op_summary.csv")).unwrap();
        let start = |start_ns: i64| format!("{}.{:03}", start_ns / 1000, start_ns % 1000);
        assert!(rank.kernels().all(|kernel| summary.contains(&start(kernel.start_ns))), "{line}");
    }
}
