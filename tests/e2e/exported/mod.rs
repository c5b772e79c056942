//! Profiles of which only the vendor's export is left, and captures in archives.

mod archives;
mod databases;
mod text;

use std::fs;
use std::path::Path;

use crate::harness::{Scratch, case, files_in, find, real, write};

/// What every form of a capture says alike about its kernels.
const KERNELS: &str = "SELECT device_id, start_ns, end_ns, stream_id, task_id, context_id, name, op_type, core_type,
    is_static, block_count, input_shapes, input_dtypes, output_formats, aic_cycles FROM kernels ORDER BY start_ns, name";

/// The vendor's numbers in `step_trace_time.csv`, by column.
fn step_times(file: &Path) -> Vec<(String, f64)> {
    let mut reader = csv::Reader::from_path(file).unwrap();
    let (headers, row) = (reader.headers().unwrap().clone(), reader.records().next().unwrap().unwrap());
    headers.iter().zip(&row).map(|(header, cell)| (header.into(), cell.trim().parse().unwrap())).collect()
}

#[test]
fn every_real_export_converts_whole() {
    let profiles = [
        ("alexnet-db", "2,374,8"),
        ("alexnet-text", "2,374,8"),
        ("msprof-db", "1,119,0"),
        ("qwen3-4-ranks-text", "4,5012,76"),
    ];
    for (name, counts) in profiles {
        let Some(profile) = real(&format!("exported/{name}")) else { return };
        let sql = "SELECT count(*) AS n, (SELECT count(*) FROM kernels) AS kernels, (SELECT count(*) FROM comm_ops) AS comm_ops FROM captures";
        assert_eq!(Scratch::with(profile).row(sql), counts, "{name}");
    }
}

#[test]
fn step_times_follow_from_the_tasks_alone() {
    for profile in ["alexnet-text/rank0", "alexnet-text/rank1"] {
        let Some(profile) = real(&format!("exported/{profile}_ascend_pt")) else { return };
        let scratch = Scratch::new();
        let theirs = scratch.copy(profile, "in").join("ASCEND_PROFILER_OUTPUT/step_trace_time.csv");
        let expected = step_times(&theirs);
        fs::remove_file(theirs).unwrap();
        scratch.convert("in").expect(0);
        scratch.run(["export", "msprof", "lake", "-o", "out"]).expect(0);

        let ours = step_times(&find(&scratch.path("out"), "step_trace_time.csv"));
        for (column, theirs) in &expected {
            let (_, ours) = ours.iter().find(|(name, _)| name == column).unwrap();
            // The vendor holds Unix microseconds in an f64, which has steps of 0.25.
            assert!((ours - theirs).abs() <= 0.5, "{column}: {ours} for {theirs}");
        }
    }
}

#[test]
fn a_database_gives_the_kernels_of_its_raw_capture() {
    let (Some(database), Some(raw)) = (real("exported/msprof-db"), real("captures/910b-attention/capture")) else {
        return;
    };
    assert_eq!(Scratch::with(database).rows(KERNELS), Scratch::with(raw).rows(KERNELS));
}

#[test]
fn the_lake_is_half_the_size_of_the_databases() {
    let Some(profile) = real("exported/alexnet-db") else { return };
    let bytes = |folder: &Path| files_in(folder).iter().map(|file| fs::metadata(file).unwrap().len()).sum::<u64>();
    let scratch = Scratch::with(&profile);
    assert!(2 * bytes(&scratch.path("lake")) <= bytes(&profile));
}

#[test]
fn both_forms_of_real_training_link_every_kernel_to_its_operator() {
    for form in ["alexnet-db", "alexnet-text"] {
        let Some(profile) = real(&format!("exported/{form}/rank1_ascend_pt")) else { return };
        let sql = "SELECT count(torch_op), min(step_id), min(device_id), (SELECT count(comm_op_id) FROM comm_tasks),
                (SELECT count(*) FROM memory_events WHERE source = 'cann'), (SELECT count(*) > 0 FROM hbm),
                (SELECT min(input_shapes || ' ' || input_dtypes) FROM torch_ops WHERE name = 'aten::relu_') FROM kernels";
        assert_eq!(Scratch::with(profile).row(sql), "187,50,1,296,114,true,\"32,192,27,27 float\"", "{form}");
    }
}

#[test]
fn exports_beside_raw_data_change_nothing() {
    let scratch = Scratch::new();
    let capture = scratch.copy(case("910a-hwts").join("capture"), "in");
    let prof = fs::read_dir(capture).unwrap().next().unwrap().unwrap().path();
    scratch.convert("in").expect(0);
    let kernels = scratch.rows(KERNELS);

    write(prof.join("msprof_20260101000000.db"), "no database");
    write(prof.join("mindstudio_profiler_output/msprof_20260101000000.json"), "[{");
    scratch.convert("in").expect(0).says("1 unchanged");
    scratch.run(["convert", "in", "-o", "lake", "--force"]).expect(0);
    assert_eq!((scratch.rows(KERNELS), scratch.row("SELECT sources FROM captures")), (kernels, "raw".into()));
}

#[test]
fn exports_stand_in_for_deleted_streams() {
    let (scratch, case) = (Scratch::new(), case("910a-hwts"));
    let prof = fs::read_dir(scratch.copy(case.join("capture"), "in")).unwrap().next().unwrap().unwrap().path();
    for part in fs::read_dir(&prof).unwrap() {
        fs::remove_dir_all(part.unwrap().path().join("data")).unwrap();
    }
    scratch.copy(case.join("expected"), prof.join("mindstudio_profiler_output").to_str().unwrap());
    scratch.convert("in").expect(0);
    let sql = "SELECT (SELECT count(*) FROM captures) AS captures, (SELECT count(*) FROM devices) AS devices, count(*) AS n FROM kernels";
    assert_eq!(scratch.row(sql), "1,1,24");
}
