//! Runs `tests/slt/`: each view over a few rows whose answer can be checked by hand.
//!
//! The tables start empty, and a test inserts only the columns that it is about. `run_name`,
//! `capture_id`, `rank_id` and `device_id` default to `'r'`, `'c'`, 0 and 0; the others, to null.
//! `SET name = value` sets a parameter of the views. `SLT=name` runs only the files that contain it.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Arc, Mutex};

use datafusion::arrow::array::{Array, AsArray};
use datafusion::arrow::datatypes::{Float64Type, Schema};
use datafusion::arrow::util::display::array_value_to_string;
use datafusion::catalog::{MemTable, TableProvider};
use datafusion::datasource::file_format::parquet::transform_schema_to_view;
use datafusion::prelude::lit;
use npulake::query::Error;
use npulake::schemas::Table;
use npulake::{Session, View};
use sqllogictest::{AsyncDB, DBOutput, DefaultColumnType, Runner};

use crate::harness::{files_in, fixture};

fn empty(table: &Table) -> Arc<dyn TableProvider> {
    let schema = transform_schema_to_view(&table.schema());
    let fields: Vec<_> = schema.fields().iter().map(|field| field.as_ref().clone().with_nullable(true)).collect();
    let defaults = [("run_name", lit("r")), ("capture_id", lit("c")), ("rank_id", lit(0)), ("device_id", lit(0))];
    let defaults = defaults.map(|(name, value)| (name.to_owned(), value)).into();
    Arc::new(MemTable::try_new(Arc::new(Schema::new(fields)), vec![vec![]]).unwrap().with_column_defaults(defaults))
}

fn in_memory() -> Session {
    let tables = Mutex::new(HashMap::new());
    Session::with_tables(move |table| {
        Ok(tables.lock().unwrap().entry(table.name).or_insert_with(|| empty(table)).clone())
    })
    .unwrap()
}

fn cell(column: &dyn Array, row: usize) -> String {
    match column.as_primitive_opt::<Float64Type>() {
        _ if column.logical_nulls().is_some_and(|nulls| nulls.is_null(row)) => "NULL".into(),
        Some(floats) => ((floats.value(row) * 1000.0).round() / 1000.0).to_string(),
        None => array_value_to_string(column, row).unwrap(),
    }
}

struct Database(Session);

#[async_trait::async_trait]
impl AsyncDB for Database {
    type Error = Error;
    type ColumnType = DefaultColumnType;

    async fn run(&mut self, sql: &str) -> Result<DBOutput<DefaultColumnType>, Error> {
        if let Some((name, value)) = sql.strip_prefix("SET ").and_then(|setting| setting.split_once(" = ")) {
            return self.0.set(name, value).map(|()| DBOutput::StatementComplete(0));
        }
        let result = self.0.sql(sql).await?;
        let types = vec![DefaultColumnType::Any; result.schema().fields().len()];
        let mut rows = Vec::new();
        for batch in result.collect().await? {
            rows.extend(
                (0..batch.num_rows()).map(|row| batch.columns().iter().map(|column| cell(column, row)).collect()),
            );
        }
        Ok(DBOutput::Rows { types, rows })
    }

    async fn shutdown(&mut self) {}
}

#[tokio::test(flavor = "multi_thread")]
async fn views_give_the_hand_checked_answers() {
    let only = std::env::var("SLT").unwrap_or_default();
    for file in files_in(&fixture("slt")).iter().filter(|file| file.to_str().unwrap().contains(&only)) {
        if let Err(error) = Runner::new(|| async { Ok(Database(in_memory())) }).run_file_async(file).await {
            panic!("{}", error.display(false));
        }
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn every_view_is_tested_documents_its_columns_and_runs_on_nothing() {
    let tests: String = files_in(&fixture("slt")).iter().map(|file| std::fs::read_to_string(file).unwrap()).collect();
    let session = in_memory();
    for view in View::public() {
        assert!(tests.contains(&format!("FROM {}", view.name)), "{} has no .slt test", view.name);
        assert!(view.needs().all(|(table, _)| Table::named(&table).is_some()), "{} needs an unknown table", view.name);
        let result = session.view(view.name).await.unwrap();
        let columns = result.schema().fields().iter().map(|field| field.name().clone());
        let own: BTreeSet<_> = columns
            .filter(|name| !["run_name", "capture_id", "rank_id", "device_id"].contains(&name.as_str()))
            .collect();
        let documented =
            view.columns().map(|(name, _)| name).filter(|name| own.contains(name) || !name.ends_with("_id"));
        assert_eq!(own, documented.collect(), "{}", view.name);
        assert!(result.collect().await.unwrap().iter().all(|batch| batch.num_rows() == 0), "{}", view.name);
    }
}
