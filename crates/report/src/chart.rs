//! One query of the report, and what the page is told about it.

use std::collections::BTreeMap;

use datafusion::arrow::json::WriterBuilder;
use datafusion::arrow::json::writer::JsonArray;
use datafusion::error::DataFusionError;
use include_dir::{Dir, include_dir};
use npulake_queries::View;
use npulake_query::{Result, Session};
use serde::Serialize;
use serde_json::value::RawValue;

static QUERIES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/sql");

/// The files in `sql/`. They have the header of a view, whose first sentence is the chart's title.
pub(crate) fn queries() -> impl Iterator<Item = View> {
    QUERIES
        .files()
        .filter_map(|file| Some(View { name: file.path().file_stem()?.to_str()?, sql: file.contents_utf8()? }))
}

#[derive(Serialize)]
pub(crate) struct Chart {
    description: String,
    sql: &'static str,
    /// The tables that it needs and the lake lacks, and what records each.
    missing: BTreeMap<String, String>,
    rows: Box<RawValue>,
}

impl Chart {
    pub fn new(query: View, rows: Box<RawValue>, has_rows: impl Fn(&str) -> bool) -> Self {
        let needs = views_in(query.sql).chain([&query]).flat_map(View::needs);
        let missing = needs.filter(|(table, _)| !has_rows(table)).collect();
        Self { description: query.description(), sql: query.sql, missing, rows }
    }
}

/// The views that a query reads.
fn views_in(sql: &str) -> impl Iterator<Item = &View> {
    let words = sql.split(|it: char| !it.is_alphanumeric() && it != '_');
    let pairs = words.clone().zip(words.skip(1));
    pairs.filter(|(keyword, _)| ["FROM", "JOIN"].contains(keyword)).filter_map(|(_, name)| View::named(name))
}

/// A query's result, as a JSON array of objects.
pub(crate) async fn rows(session: Session, sql: &'static str) -> Result<Box<RawValue>> {
    let batches = session.sql(sql).await?.collect().await?;
    let mut writer = WriterBuilder::new().with_explicit_nulls(true).build::<_, JsonArray>(Vec::new());
    let written = batches.iter().try_for_each(|batch| writer.write(batch)).and_then(|()| writer.finish());
    written.map_err(DataFusionError::from)?;
    Ok(serde_json::from_slice(&writer.into_inner()).map_err(json_error)?)
}

pub(crate) fn json_error(error: serde_json::Error) -> DataFusionError {
    DataFusionError::External(error.into())
}
