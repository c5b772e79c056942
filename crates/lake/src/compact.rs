//! Rewrites a lake into few large files, for engines that pay for each file that they open.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io;
use std::path::Path;

use arrow_array::cast::AsArray;
use arrow_array::{BooleanArray, RecordBatch};
use npulake_schemas::{CaptureRow, Row, TABLES, Table, Type};
use parquet::arrow::ArrowWriter;
use parquet::arrow::arrow_writer::ArrowWriterOptions;
use parquet::basic::{Compression, Encoding};
use parquet::file::properties::WriterProperties;
use rayon::prelude::*;

use crate::checksums::{Owner, Summing};
use crate::commit::{COMMITS, table_path};
use crate::error::At;
use crate::{Commit, Error, Lake, Result, SharedFile, TableFile};

/// A file takes captures until their old files add up to this.
const TARGET_BYTES: u64 = 256 << 20;
const ROW_GROUP_ROWS: usize = 1 << 18;

/// One new file: the rows of some captures of one run.
struct Part<'a> {
    table: &'static Table,
    name: String,
    /// Each with its place among all commits.
    captures: Vec<(usize, &'a Commit)>,
}

impl Lake {
    /// Copies the captures into a new lake, with each table of each run in as few files as their
    /// size allows. Returns how many files there are.
    pub fn compact_into(&self, commits: &[Commit], target: &Self) -> Result<usize> {
        if !target.commits()?.is_empty() {
            return Err(Error::NotEmpty { location: target.to_string() });
        }
        let parts: Vec<Part> = TABLES.iter().flat_map(|table| parts(table, commits)).collect();
        let sizes =
            parts.par_iter().with_max_len(1).map(|part| self.rewrite(part, target)).collect::<Result<Vec<_>>>()?;

        let mut compacted: Vec<Commit> =
            commits.iter().map(|it| Commit { replaced: None, tables: Default::default(), ..it.clone() }).collect();
        for (part, bytes) in parts.iter().zip(sizes) {
            let shared = Box::new(SharedFile { name: part.name.clone(), rows: part.rows() });
            for &(index, commit) in &part.captures {
                let rows = commit.tables[part.table.name].rows;
                let file = TableFile { rows, bytes, shared: Some(shared.clone()) };
                compacted[index].tables.insert(part.table.name.into(), file);
            }
        }
        compacted.par_iter().try_for_each(|commit| target.record(&target.store.staging("")?, commit))?;
        BTreeSet::from_iter(commits.iter().map(|it| &it.key.run_name))
            .into_iter()
            .try_for_each(|run| target.enrol(run))?;
        Ok(parts.len())
    }

    /// Fails if a compacted file has rows of a capture whose record is lost, or lists other files.
    pub(crate) fn check_compaction(&self, commits: &[Commit]) -> Result<()> {
        // Every capture has a row here.
        let table = CaptureRow::TABLE.name;
        let mut unlisted = BTreeMap::new();
        for commit in commits {
            if let Some(TableFile { rows, shared: Some(shared), .. }) = commit.tables.get(table) {
                let rest = unlisted.entry((&commit.key.run_name, &shared.name)).or_insert(shared.rows);
                *rest = rest.wrapping_sub(*rows);
            }
        }
        match unlisted.into_iter().find(|&(_, rows)| rows != 0) {
            Some(((run, _), _)) => {
                Err(Error::DamagedCompaction { location: format!("a commit record in {self}/{COMMITS}/{run}") })
            }
            None => Ok(()),
        }
    }

    /// Returns the new file's size.
    fn rewrite(&self, part: &Part, target: &Self) -> Result<u64> {
        let staging = target.store.staging("")?;
        let staged = staging.directory.path().join(&part.name);
        let file = File::create_new(&staged).at(&staged)?;
        let options = ArrowWriterOptions::new().with_properties(properties(part.table)).with_skip_arrow_metadata(true);
        let schema = part.table.schema();
        let mut writer = ArrowWriter::try_new_with_options(Summing::new(file), schema.clone(), options).at(&staged)?;

        // Captures that were compacted before share their file, which is read once.
        for captures in part.captures.chunk_by(|a, b| a.1.path(part.table.name) == b.1.path(part.table.name)) {
            let first = captures[0].1;
            let damaged = || self.damaged(part.table, first);
            let bytes = self.store.read(&[first.path(part.table.name)])?.pop().flatten();
            let mut rows = 0;
            for batch in self.decode(part.table, &schema, first, bytes)? {
                let batch = rows_of(&batch?, captures).map_err(|_| damaged())?;
                rows += batch.num_rows() as u64;
                writer.write(&batch).at(&staged)?;
            }
            if rows != captures.iter().map(|(_, commit)| commit.tables[part.table.name].rows).sum::<u64>() {
                return Err(damaged());
            }
        }
        let run = &part.captures[0].1.key.run_name;
        let owner = Owner::new(part.table.name, run, &part.name);
        writer.into_serialized_writer().and_then(|(writer, _)| Summing::close(writer, owner)).at(&staged)?;
        let bytes = fs::metadata(&staged).at(&staged)?.len();
        target.store.publish(&[(Path::new(&staged), &table_path(part.table.name, run, &part.name))])?;
        Ok(bytes)
    }
}

impl Part<'_> {
    fn rows(&self) -> u64 {
        self.captures.iter().map(|(_, commit)| commit.tables[self.table.name].rows).sum()
    }
}

fn parts<'a>(table: &'static Table, commits: &'a [Commit]) -> Vec<Part<'a>> {
    let (mut parts, mut bytes) = (Vec::<Part>::new(), 0);
    for (index, commit) in commits.iter().enumerate() {
        let Some(file) = commit.tables.get(table.name) else { continue };
        if bytes >= TARGET_BYTES
            || parts.last().is_none_or(|part| part.captures[0].1.key.run_name != commit.key.run_name)
        {
            parts.push(Part { table, name: format!("part-{:05}", parts.len()), captures: Vec::new() });
            bytes = 0;
        }
        bytes += file.shared.as_ref().map_or(file.bytes, |shared| file.bytes * file.rows / shared.rows.max(1));
        parts.last_mut().into_iter().for_each(|part| part.captures.push((index, commit)));
    }
    parts
}

/// A shared file can hold captures that are not wanted.
fn rows_of(batch: &RecordBatch, captures: &[(usize, &Commit)]) -> parquet::errors::Result<RecordBatch> {
    if !captures[0].1.is_compacted() {
        return Ok(batch.clone());
    }
    let wanted: std::collections::HashSet<&str> =
        captures.iter().map(|(_, commit)| commit.key.capture_id.as_str()).collect();
    let ids = batch
        .column_by_name("capture_id")
        .and_then(|ids| ids.as_string_opt::<i32>())
        .ok_or(io::Error::other("no capture_id"))?;
    Ok(arrow_select::filter::filter_record_batch(batch, &BooleanArray::from_unary(ids, |id| wanted.contains(id)))?)
}

fn properties(table: &Table) -> WriterProperties {
    let mut builder = WriterProperties::builder()
        .set_compression(Compression::ZSTD(Default::default()))
        .set_max_row_group_row_count(Some(ROW_GROUP_ROWS));
    for column in table.columns().filter(|column| column.data_type == Type::BigInt) {
        builder = builder
            .set_column_dictionary_enabled(column.name.into(), false)
            .set_column_encoding(column.name.into(), Encoding::DELTA_BINARY_PACKED);
    }
    builder.build()
}
