//! Lets Polars read a table's committed files.

use std::collections::BTreeMap;
use std::path::Path;

use arrow_array::RecordBatch;
use npulake_lake::{Commit, Lake};
use npulake_schemas::{TABLES, Table};
use polars::io::HiveOptions;
use polars::prelude::{Expr, IntoLazy, LazyFrame, PlRefPath, ScanArgsParquet, UnionArgs, col, concat, lit};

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
    let mut files: BTreeMap<String, Vec<&Commit>> = BTreeMap::new();
    for commit in commits.iter().filter(|commit| commit.tables.contains_key(table.name)) {
        files.entry(format!("{location}/{}", commit.path(table.name))).or_default().push(commit);
    }

    let (mut parts, mut whole) = (Vec::new(), Vec::new());
    for (path, owners) in &files {
        match filter_for_shared_file(table, owners) {
            Some(filter) => parts.push(read(&[path])?.filter(filter)),
            None => whole.push(path),
        }
    }
    parts.push(match whole.is_empty() {
        true => frame(&[RecordBatch::new_empty(table.schema())])?.lazy(),
        false => read(&whole)?,
    });
    Ok(concat(parts, UnionArgs::default())?)
}

fn read(paths: &[&String]) -> Result<LazyFrame> {
    // Paths are no patterns, and `run=` in them is no column.
    let args = ScanArgsParquet { glob: false, hive_options: HiveOptions::new_disabled(), ..Default::default() };
    Ok(LazyFrame::scan_parquet_files(paths.iter().map(|path| PlRefPath::new(path.as_str())).collect(), args)?)
}

/// What picks the owners' rows, if a compacted file also has those of a capture without a record.
fn filter_for_shared_file(table: &Table, owners: &[&Commit]) -> Option<Expr> {
    let files = || owners.iter().filter_map(|commit| commit.tables.get(table.name));
    files().next()?.shared.as_ref().filter(|shared| shared.rows > files().map(|file| file.rows).sum())?;
    any(&Vec::from_iter(owners.iter().map(|commit| col("capture_id").eq(lit(commit.key.capture_id.as_str())))))
}

/// A balanced tree, since Polars recurses into expressions and a file can have thousands of owners.
fn any(conditions: &[Expr]) -> Option<Expr> {
    match conditions.split_at(conditions.len() / 2) {
        ([], rest) => rest.first().cloned(),
        (left, right) => Some(any(left)?.or(any(right)?)),
    }
}
