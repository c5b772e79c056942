//! Reads table files whole, and checks them against their commit records.

use arrow_array::{RecordBatch, new_null_array};
use arrow_schema::{ArrowError, SchemaRef};
use arrow_select::concat::concat_batches;
use bytes::Bytes;
use npulake_schemas::Table;
use parquet::arrow::arrow_reader::{ArrowReaderOptions, ParquetRecordBatchReaderBuilder};
use parquet::file::metadata::{ParquetMetaData, ParquetStatisticsPolicy};
use rayon::prelude::*;

use crate::checksums::{self, Blocks, Owner};
use crate::{Commit, Error, Lake, Result};

const BATCH_ROWS: usize = 8192;
/// The small files that are fetched together, and make one batch.
const FILES_PER_BATCH: usize = 32;

impl Lake {
    /// All rows that some captures have in a table, in their order. Their files must be their own,
    /// not compacted ones, and small enough for memory.
    pub fn read_whole(&self, table: &Table, commits: &[&Commit]) -> Result<Vec<RecordBatch>> {
        let schema = table.schema();
        let read = |commits: &[&Commit]| {
            let paths = Vec::from_iter(commits.iter().map(|commit| commit.path(table.name)));
            let mut batches = Vec::new();
            for (commit, bytes) in commits.iter().zip(self.store.read(&paths)?) {
                for batch in self.decode(table, &schema, commit, bytes)? {
                    batches.push(batch?);
                }
            }
            concat_batches(&schema, &batches).map_err(|_| self.damaged(table, commits[0]))
        };
        commits.par_chunks(FILES_PER_BATCH).map(read).collect()
    }

    /// The rows in the `bytes` of a capture's file, in the table's `schema` of today.
    pub(crate) fn decode<'a>(
        &'a self,
        table: &'a Table,
        schema: &'a SchemaRef,
        commit: &'a Commit,
        bytes: Option<Vec<u8>>,
    ) -> Result<impl Iterator<Item = Result<RecordBatch>> + 'a> {
        let damaged = move || self.damaged(table, commit);
        let file = commit.tables.get(table.name).ok_or_else(damaged)?;
        let Some(bytes) = bytes.map(Bytes::from).filter(|bytes| bytes.len() as u64 == file.bytes) else {
            return Err(file.lost(&format!("{self}/{}", commit.path(table.name))));
        };
        if checksums::has_broken_seal(&bytes, Owner::of(commit, table.name)) {
            return Err(damaged());
        }
        let options = ArrowReaderOptions::new().with_column_stats_policy(ParquetStatisticsPolicy::SkipAll);
        let reader = ParquetRecordBatchReaderBuilder::try_new_with_options(bytes.clone(), options);
        let is_sound = |footer: &ParquetMetaData| {
            file.has_rows_of(footer) && Blocks::of(footer).is_none_or(|it| it.match_all(&bytes))
        };
        let reader = reader.ok().filter(|it| is_sound(it.metadata()));
        let batches = reader.and_then(|it| it.with_batch_size(BATCH_ROWS).build().ok()).ok_or_else(damaged)?;
        Ok(batches.map(move |batch| batch.and_then(|batch| conform(&batch, schema)).map_err(|_| damaged())))
    }

    pub(crate) fn damaged(&self, table: &Table, commit: &Commit) -> Error {
        let location = format!("{self}/{}", commit.path(table.name));
        commit
            .tables
            .get(table.name)
            .map_or(Error::DamagedFile { location: location.clone() }, |file| file.altered(&location))
    }
}

/// A column that is newer than the file is null.
fn conform(batch: &RecordBatch, schema: &SchemaRef) -> std::result::Result<RecordBatch, ArrowError> {
    let columns = schema.fields().iter().map(|field| {
        let column = batch.column_by_name(field.name()).cloned();
        column.unwrap_or_else(|| new_null_array(field.data_type(), batch.num_rows()))
    });
    RecordBatch::try_new(schema.clone(), columns.collect())
}
