//! Small lakes: how large they are, and that reading their files whole changes no answer.

use std::path::Path;
use std::sync::Arc;

use datafusion::arrow::util::pretty::pretty_format_batches;
use datafusion::physical_plan::displayable;
use npulake::query::RemotePlans;
use npulake::{Lake, Session};

use crate::harness::{Scratch, files_in, real, sample};

#[test]
fn a_real_profile_of_over_a_megabyte_shrinks_to_half() {
    let bytes = |folder: &Path, is_data: fn(&str) -> bool| -> u64 {
        let files = files_in(folder).into_iter().filter(|file| is_data(file.to_str().unwrap()));
        files.map(|file| file.metadata().unwrap().len()).sum()
    };
    for name in ["captures/910b-qwen/capture", "captures/910b-pypto/capture", "exported/alexnet-db"] {
        let Some(input) = real(name) else { continue };
        let scratch = Scratch::new();
        scratch.convert(&input);
        assert_ne!(scratch.row("SELECT count(*) FROM kernels"), "0");
        let raw = bytes(&input, |file| file.contains(".slice_") || file.ends_with(".db"));
        assert!(2 * bytes(&scratch.path("lake"), |_| true) <= raw, "{name}");
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn small_files_give_the_answers_of_a_scan() {
    let scratch = sample();
    let lake = Lake::open(scratch.path("lake")).unwrap();
    let [whole, scanned] = [(); 2].map(|()| Session::open(&lake).unwrap());
    scanned.context().state_ref().write().config_mut().set_extension(Arc::new(RemotePlans));

    for sql in [
        "SELECT * FROM kernels ORDER BY capture_id, task_uid",
        "SELECT name FROM kernels WHERE rank_id = 2 AND duration_ns > 1000 ORDER BY task_uid",
        "SELECT count(*) FROM kernels",
        "SELECT count(*) FROM (SELECT * FROM captures LIMIT 3)",
        "SELECT * FROM step_breakdown ORDER BY capture_id, start_ns",
        "SELECT rank_id, caused_wait_ns FROM stragglers ORDER BY rank_id",
    ] {
        let mut answers = Vec::new();
        for (session, scans) in [(&whole, false), (&scanned, true)] {
            let result = session.sql(sql).await.unwrap();
            let plan = result.clone().create_physical_plan().await.unwrap();
            assert_eq!(displayable(plan.as_ref()).indent(false).to_string().contains("parquet"), scans, "{sql}");
            answers.push(pretty_format_batches(&result.collect().await.unwrap()).unwrap().to_string());
        }
        assert_eq!(answers[0], answers[1], "{sql}");
        assert!(answers[0].lines().count() > 4, "{sql} has no rows");
    }
}
