//! `export ddl` and `export parquet`. `tests/engines/` runs their results in other engines.

use std::fs::File;
use std::path::PathBuf;

use datafusion::parquet::arrow::arrow_reader::ParquetRecordBatchReaderBuilder;
use npulake::schemas::TABLES;
use npulake_synth::Job;

use crate::harness::{Ran, Scratch, files_in};

fn converted() -> Scratch {
    let scratch = Scratch::new();
    Job::default().write(&scratch.path("in")).unwrap();
    scratch.convert("in").expect(0);
    scratch
}

fn ddl(scratch: &Scratch, engine: &str, location: &str) -> Ran {
    scratch.run(["export", "ddl", "lake", "--engine", engine, "--location", location])
}

#[test]
fn every_engine_gets_every_table_at_a_location_quoted_its_way() {
    let scratch = converted();
    for (engine, expected) in [
        ("duckdb", "read_parquet('s3://b/it''s a/kernels/run=*/*.parquet', hive_partitioning = false)"),
        ("clickhouse", r"s3('s3://b/it\'s%20a/kernels/run=*/*.parquet', 'Parquet', "),
        ("spark", r"LOCATION 's3a://b/it\'s a/kernels';"),
        ("trino", "external_location = 's3://b/it''s a/kernels', partitioned_by = ARRAY['run']"),
        ("starrocks", r"FILES('path' = 's3://b/it\'s a/kernels/run=*/*.parquet', "),
    ] {
        let script = ddl(&scratch, engine, "s3://b/it's a/").expect(0).says(expected).stdout;
        let definitions = script.lines().filter(|line| line.starts_with("CREATE") && !line.contains("SCHEMA"));
        assert_eq!(definitions.count(), TABLES.len(), "{engine}");
    }
}

#[test]
fn a_location_is_never_read_as_a_pattern_and_holds_no_password() {
    let scratch = converted();
    ddl(&scratch, "duckdb", "/a[1]*").expect(0).says("'/a[[]1][*]/kernels/");
    for engine in ["clickhouse", "spark", "starrocks"] {
        ddl(&scratch, engine, "/a{1}").expect(1).says("'{'");
    }
    let refused = ddl(&scratch, "duckdb", "s3://key:hidden@b/lake").expect(1).says("password");
    assert!(refused.stdout.is_empty() && !refused.stderr.contains("hidden"));
}

#[test]
fn chosen_views_become_files_with_the_chosen_rows() {
    let scratch = converted();
    scratch
        .run(["export", "parquet", "lake", "stragglers", "kernel_statistcs", "-o", "out"])
        .expect(1)
        .says("kernel_statistics");
    assert!(!scratch.path("out").exists());

    scratch.run(["export", "parquet", "lake", "kernel_statistics", "--rank", "1", "-o", "out"]).expect(0);
    let [file]: [PathBuf; 1] = files_in(&scratch.path("out")).try_into().unwrap();
    assert!(file.ends_with("kernel_statistics.parquet"));
    let reader = ParquetRecordBatchReaderBuilder::try_new(File::open(file).unwrap()).unwrap();
    let rows = reader.metadata().file_metadata().num_rows();
    assert!(rows > 0);
    assert_eq!(rows.to_string(), scratch.row("SELECT count(*) FROM kernel_statistics WHERE rank_id = 1"));
}
