//! Lets Polars read a table's committed files.

use std::collections::BTreeSet;
use std::path::Path;

use arrow_array::RecordBatch;
use npulake_lake::Lake;
use npulake_schemas::{TABLES, Table};
use polars::io::HiveOptions;
use polars::prelude::{IntoLazy, LazyFrame, PlRefPath, ScanArgsParquet};

use crate::collect::frame;
use crate::{Error, Result};

/// The rows that a table has in the captures that are committed now. The lake must be on a file system.
pub fn scan(lake: &Lake, table: &str) -> Result<LazyFrame> {
    let names = TABLES.iter().map(|table| table.name);
    let table = Table::named(table).ok_or_else(|| npulake_query::suggest("table", table, names))?;
    let location = lake.to_string();
    if !Path::new(&location).is_absolute() {
        return Err(Error::NotLocal { location });
    }
    let commits = lake.commits()?;
    let with_rows = commits.iter().filter(|commit| commit.tables.contains_key(table.name));
    // In a compacted lake, captures share their files.
    let paths: BTreeSet<String> = with_rows.map(|commit| format!("{location}/{}", commit.path(table.name))).collect();
    if paths.is_empty() {
        return Ok(frame(&[RecordBatch::new_empty(table.schema())])?.lazy());
    }
    // Paths are no patterns, and `run=` in them is no column.
    let args = ScanArgsParquet { glob: false, hive_options: HiveOptions::new_disabled(), ..Default::default() };
    Ok(LazyFrame::scan_parquet_files(paths.iter().map(|path| PlRefPath::new(path.as_str())).collect(), args)?)
}
