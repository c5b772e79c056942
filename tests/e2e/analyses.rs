//! Steps, idle gaps and kernels on whole captures, and the interval functions against a model.

use std::collections::BTreeSet;
use std::fs;
use std::sync::Arc;

use datafusion::arrow::array::{ArrayRef, AsArray, BooleanArray, Int64Array, RecordBatch};
use datafusion::arrow::datatypes::Int64Type;
use datafusion::catalog::MemTable;
use npulake::Session;
use serde_json::Value;

use crate::harness::{Scratch, case, converted, planted, real};

fn training_job() -> (Scratch, Value) {
    (converted("training-job"), planted("training-job"))
}

#[test]
fn step_totals_are_the_planted_ones() {
    let (scratch, planted) = training_job();
    let mut expected = Vec::new();
    for rank in planted["ranks"].as_array().unwrap() {
        for step in rank["steps"].as_array().unwrap() {
            let totals = [
                "step",
                "kernels",
                "hccl_operators",
                "computing_ns",
                "communication_ns",
                "overlapped_ns",
                "receive_ns",
            ];
            expected.push(format!("{},{},false", rank["rank"], totals.map(|name| step[name].to_string()).join(",")));
        }
    }
    let found = scratch.rows(
        "SELECT rank_id, step_id, kernel_count, comm_op_count, computing_ns, communication_ns,
            communication_ns - exposed_communication_ns, receive_ns, is_partial
        FROM step_times ORDER BY 1, 2",
    );
    assert_eq!(found, expected);

    let adds_up =
        "SELECT bool_and(computing_ns + exposed_communication_ns + free_ns = duration_ns) FROM step_breakdown";
    assert_eq!(scratch.row(adds_up), "true");
    let roles = scratch.rows("SELECT DISTINCT role, kind FROM exposed_communication ORDER BY 1");
    assert_eq!(roles, ["default_group,collective", "embd,collective", "pp,point_to_point", "tp,collective"]);
}

#[test]
fn the_stall_is_data_loading_in_the_step_that_it_delays() {
    let (scratch, planted) = training_job();
    let stall = &planted["faults"]["host_stall"];
    let frame = stall["python_function"].as_str().unwrap();
    assert_eq!(
        scratch.row(
            "SELECT rank_id, step_id, start_ns, duration_ns, cause, call, python_frame
            FROM idle_gaps WHERE duration_ns > 5000000"
        ),
        format!("0,13,{},{},data_loading,{frame},{frame}", stall["device_idle_start_unix_ns"], stall["device_idle_ns"])
    );
    // The other ranks wait for it in their collectives.
    assert_eq!(
        scratch.rows("SELECT rank_id, step_id, mostly FROM step_outliers ORDER BY 1"),
        ["0,13,free", "1,13,exposed_communication", "2,13,exposed_communication", "3,13,exposed_communication"]
    );
}

#[test]
fn a_backward_kernel_counts_for_the_module_of_its_forward_pass() {
    let (scratch, _) = training_job();
    let modules = scratch.rows(
        "SELECT DISTINCT module FROM kernels WHERE op_type LIKE 'FlashAttention%Grad' OR op_type = 'SwiGluGrad' ORDER BY 1",
    );
    assert_eq!(modules, ["nn.Module: Attention_0", "nn.Module: MLP_0"]);
}

#[test]
fn a_range_has_the_kernels_that_were_launched_in_it() {
    let scratch = Scratch::with(case("mstx/capture"));
    let by_join = scratch.rows(
        "SELECT m.name, count(*), sum(k.duration_ns)
        FROM markers m JOIN kernels k ON k.launch_ns >= m.start_ns AND k.launch_ns < m.end_ns GROUP BY 1 ORDER BY 1",
    );
    assert!(by_join.len() > 3, "{by_join:?}");
    assert_eq!(scratch.rows("SELECT name, kernel_count, kernel_ns FROM marker_statistics ORDER BY 1"), by_join);
}

#[test]
fn a_graphs_iterations_are_its_steps() {
    let scratch = Scratch::with(case("graph-step-trace/capture"));
    let steps = scratch.rows("SELECT step_id FROM step_breakdown WHERE NOT is_partial AND computing_ns > 0 ORDER BY 1");
    assert_eq!(steps, ["1", "2", "3", "4", "5", "6"]);
}

#[test]
fn steps_of_a_real_job_agree_with_the_vendors_analysis() {
    let Some(job) = real("exported/alexnet-db") else { return };
    let scratch = Scratch::new();
    let job = scratch.copy(job, "job");
    let mut expected = Vec::new();
    for rank in 0..2 {
        let file = job.join(format!("rank{rank}_ascend_pt/ASCEND_PROFILER_OUTPUT/analysis.db"));
        let columns = ["computing", "communication", "communication_not_overlapped", "free", "preparing"];
        let columns = columns.map(|name| format!("CAST(round({name} * 1000) AS INT)")).join(", ");
        let sql = format!("SELECT concat_ws(',', step, {columns}) FROM StepTraceTime");
        let database = rusqlite::Connection::open(&file).unwrap();
        expected.push(database.query_row(&sql, [], |row| row.get::<_, String>(0)).unwrap());
        drop(database);
        fs::remove_file(file).unwrap();
    }
    scratch.convert(job).expect(0);
    let found = scratch.rows(
        "SELECT step_id, computing_ns, communication_ns, exposed_communication_ns, free_ns, preparing_ns
        FROM step_breakdown ORDER BY rank_id",
    );
    assert_eq!(found, expected);
}

#[test]
fn a_capture_without_steps_is_one_step_and_sql_finds_the_same_totals() {
    let scratch = Scratch::with(case("chip5-communication/capture"));
    let by_sql = scratch.row(
        "SELECT NULL, false, max(end_ns) - min(start_ns), union_length(start_ns, end_ns) FILTER (WHERE NOT is_comm),
            difference_length(start_ns, end_ns, is_comm)
        FROM (
            SELECT start_ns, end_ns, false AS is_comm FROM kernels WHERE NOT is_communication
            UNION ALL SELECT start_ns, end_ns, true FROM comm_ops
        )",
    );
    let step = "SELECT step_id, is_partial, duration_ns, computing_ns, exposed_communication_ns FROM step_breakdown";
    assert_eq!(scratch.row(step), by_sql);
}

/// Its kernels start 12 µs after their submission at first, and seem to take 540 µs after 19 s.
#[test]
fn the_drift_of_a_real_clock_is_not_blamed_on_the_device() {
    let Some(capture) = real("captures/910b-attention/capture") else { return };
    let scratch = Scratch::with(capture);
    assert_eq!(scratch.row("SELECT count(*) > 80, max(device_ns) < 200000 FROM idle_gaps"), "true,true");
}

#[test]
fn fused_kernels_are_a_class_of_their_own() {
    let scratch = Scratch::with(case("mc2/capture"));
    let kernels = scratch.row("SELECT count(*), sum(duration_ns) FROM kernels WHERE op_type = 'MatmulAllReduce'");
    assert!(kernels.starts_with("3,"), "{kernels}");
    assert_eq!(
        scratch.row("SELECT count, communication_ns FROM exposed_communication WHERE kind = 'fused_kernel'"),
        kernels
    );
}

/// A group, an interval and its side.
type Span = (i64, Option<i64>, Option<i64>, Option<bool>);

fn random_spans(random: &mut fastrand::Rng) -> Vec<Span> {
    let span = |random: &mut fastrand::Rng| {
        let (group, start, length, side) = (random.i64(0..4), random.i64(-50..150), random.i64(-1..15), random.bool());
        let [has_start, has_end, has_side] = [(); 3].map(|()| random.u8(..20) > 0);
        (group, has_start.then_some(start), has_end.then_some(start + length), has_side.then_some(side))
    };
    (0..random.usize(0..40)).map(|_| span(random)).collect()
}

/// The results of the query below, from sets of instants.
fn model(spans: &[&Span]) -> [i64; 5] {
    let instants = |counts: &dyn Fn(Option<bool>) -> bool| -> BTreeSet<i64> {
        spans.iter().filter(|span| counts(span.3)).filter_map(|span| Some(span.1?..span.2?)).flatten().collect()
    };
    let all = instants(&|_| true);
    let [set, other] = [true, false].map(|wanted| instants(&|side| side == Some(wanted)));
    let stretches = all.iter().filter(|&instant| !all.contains(&(instant - 1))).count();
    [all.len(), set.len(), (&set & &other).len(), (&set - &other).len(), stretches].map(|count| count as i64)
}

#[tokio::test(flavor = "multi_thread")]
async fn interval_functions_agree_with_sets_of_instants() {
    const RESULTS: &str = "union_length(s, e), union_length(s, e) FILTER (WHERE side), intersection_length(s, e, side),
        difference_length(s, e, side), CAST(array_length(union_intervals(s, e)) AS BIGINT)";
    for seed in 0..40 {
        let mut random = fastrand::Rng::with_seed(seed);
        let partitions = [(); 3].map(|()| random_spans(&mut random));
        let batch = |spans: &Vec<Span>| {
            let columns: [(_, ArrayRef, _); 4] = [
                ("g", Arc::new(Int64Array::from_iter_values(spans.iter().map(|span| span.0))), true),
                ("s", Arc::new(Int64Array::from_iter(spans.iter().map(|span| span.1))), true),
                ("e", Arc::new(Int64Array::from_iter(spans.iter().map(|span| span.2))), true),
                ("side", Arc::new(BooleanArray::from_iter(spans.iter().map(|span| span.3))), true),
            ];
            vec![RecordBatch::try_from_iter_with_nullable(columns).unwrap()]
        };
        let batches: Vec<_> = partitions.iter().map(batch).collect();
        let session = Session::with_tables(|_| unreachable!("the queries name no table of a lake")).unwrap();
        let table = MemTable::try_new(batches[0][0].schema(), batches).unwrap();
        session.context().register_table("spans", Arc::new(table)).unwrap();
        if seed % 2 == 1 {
            // As with many groups, when DataFusion passes rows on without aggregating them.
            for limit in ["rows_threshold", "ratio_threshold"] {
                let setting = format!("SET datafusion.execution.skip_partial_aggregation_probe_{limit} = 0");
                session.sql(&setting).await.unwrap();
            }
            session.sql("SET datafusion.execution.batch_size = 4").await.unwrap();
        }

        let spans: Vec<&Span> = partitions.iter().flatten().collect();
        let groups = BTreeSet::from_iter(spans.iter().map(|span| span.0));
        let of_group = |group| model(&Vec::from_iter(spans.iter().copied().filter(|span| span.0 == group)));
        let queries =
            [("", vec![model(&spans)]), ("GROUP BY g ORDER BY g", groups.into_iter().map(of_group).collect())];
        for (grouping, expected) in queries {
            let result = session.sql(&format!("SELECT {RESULTS} FROM spans {grouping}")).await.unwrap();
            let mut found: Vec<[i64; 5]> = Vec::new();
            for batch in result.collect().await.unwrap() {
                let cell = |row, column| batch.column(column).as_primitive::<Int64Type>().value(row);
                found.extend((0..batch.num_rows()).map(|row| std::array::from_fn(|column| cell(row, column))));
            }
            assert_eq!(found, expected, "seed {seed} {grouping}");
        }
    }
}

#[test]
fn a_view_over_a_join_keeps_its_whole_order() {
    let scratch = Scratch::with(case("training-job").join("capture"));
    let timeline = scratch.run(["analyze", "lake", "memory_timeline", "--format", "csv"]).expect(0).stdout;
    // Up to `start_ns`, whose values all have the same number of digits.
    let keys: Vec<Vec<_>> = timeline.lines().skip(1).map(|row| row.split(',').skip(2).take(6).collect()).collect();
    assert!(keys.len() > 20 && keys.is_sorted(), "{timeline}");
}
