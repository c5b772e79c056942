//! Polars reads the same rows as SQL does.

use std::fs;

use npulake::schemas::TABLES;
use npulake::{Batch, Lake, Session, View};
use npulake_polars::{collect, scan};
use polars::prelude::{DataFrame, DataType, SortMultipleOptions};
use tempfile::TempDir;

fn training_job() -> (TempDir, Lake) {
    let directory = TempDir::new().unwrap();
    let lake = Lake::create(directory.path().join("a [lake]")).unwrap();
    let found = npulake::discover(&[concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/cases/training-job/capture")]);
    let reports = Batch::default().run(&found.unwrap().captures, &lake, |_| {}).unwrap();
    assert!(reports.iter().all(|report| report.problem.is_none()));
    (directory, lake)
}

async fn query(lake: &Lake, sql: &str) -> DataFrame {
    collect(Session::open(lake).unwrap().sql(sql).await.unwrap()).await.unwrap()
}

async fn assert_tables_match(scanned: &Lake, queried: &Lake) {
    let sorted = |frame: DataFrame| frame.sort(frame.get_column_names_owned(), SortMultipleOptions::default()).unwrap();
    for table in TABLES {
        let by_polars = sorted(scan(scanned, table.name).unwrap().collect().unwrap());
        let by_sql = sorted(query(queried, &format!("SELECT * FROM {}", table.name)).await);
        assert_eq!(by_polars.schema(), by_sql.schema(), "{}", table.name);
        assert!(by_polars.equals_missing(&by_sql), "{}", table.name);
        let commits = scanned.commits().unwrap();
        let rows: u64 = commits.iter().filter_map(|commit| commit.tables.get(table.name)).map(|file| file.rows).sum();
        assert_eq!(by_polars.height() as u64, rows, "{}", table.name);
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn every_table_has_its_committed_rows_only() {
    let (_directory, lake) = training_job();
    let committed = format!("{lake}/{}", lake.commits().unwrap()[0].path("tasks"));
    fs::copy(&committed, committed.replace(".parquet", "-leftover.parquet")).unwrap();
    assert_tables_match(&lake, &lake).await;
}

#[tokio::test(flavor = "multi_thread")]
async fn a_compacted_lake_has_the_same_rows_and_a_lost_record_is_an_error() {
    let (directory, lake) = training_job();
    let compacted = Lake::create(directory.path().join("compacted")).unwrap();
    lake.compact_into(&lake.commits().unwrap(), &compacted).unwrap();
    assert_tables_match(&compacted, &lake).await;

    // As if compacting had been killed before its last record.
    let key = &lake.commits().unwrap()[3].key;
    fs::remove_file(format!("{compacted}/_npulake/commits/{}/{}.json", key.run_name, key.capture_id)).unwrap();
    assert!(scan(&compacted, "kernels").is_err_and(|error| error.to_string().contains("commit record")));
}

#[tokio::test(flavor = "multi_thread")]
async fn every_view_converts() {
    let (_directory, lake) = training_job();
    let session = Session::open(&lake).unwrap();
    for view in View::public() {
        let result = session.view(view.name).await.unwrap();
        let names = Vec::from_iter(result.schema().fields().iter().map(|field| field.name().clone()));
        let frame = collect(result).await.unwrap();
        assert_eq!(Vec::from_iter(frame.get_column_names().iter().map(ToString::to_string)), names);
    }
}

#[tokio::test]
async fn values_keep_their_order_and_nulls() {
    let directory = TempDir::new().unwrap();
    let sql = "SELECT column1 AS n, column2 AS text, micros(column1) AS us, [column1] AS list
               FROM (VALUES (1500, 'longer than twelve bytes'), (2500, NULL)) ORDER BY n DESC";
    let frame = query(&Lake::create(directory.path()).unwrap(), sql).await;
    assert_eq!(frame["n"].i64().unwrap().to_vec(), [Some(2500), Some(1500)]);
    assert_eq!(Vec::from_iter(frame["text"].str().unwrap().iter()), [None, Some("longer than twelve bytes")]);
    assert_eq!(frame["us"].f64().unwrap().to_vec(), [Some(2.5), Some(1.5)]);
    assert_eq!(frame["list"].dtype(), &DataType::List(DataType::Int64.into()));
}

#[test]
fn a_misspelt_table_gets_a_suggestion() {
    let directory = TempDir::new().unwrap();
    let error = scan(&Lake::create(directory.path()).unwrap(), "taks").err().unwrap();
    assert_eq!(error.to_string(), "there is no table named \"taks\"; did you mean tasks?");
}
