//! Turns batches into a Parquet file, one row group each, on all cores.
//!
//! Encoding is most of a conversion's time, and most cells repeat: names, ids and the key columns.
//! `parquet`'s Arrow writer would hash each of them again, so [`dictionary`] writes those columns
//! from the dictionaries that the batches already have. [`numbers`] leaves the rest to `parquet`.

mod compression;
mod dictionary;
mod layout;
mod numbers;

use std::collections::BTreeMap;
use std::io::Write;
use std::sync::atomic::{AtomicUsize, Ordering};

use arrow_array::Array;
use arrow_array::cast::AsArray;
use bytes::Bytes;
use npulake_schemas::{Batch, Table};
use parking_lot::Mutex;
use parquet::column::writer::ColumnCloseResult;
use parquet::errors::Result;
use parquet::file::writer::SerializedFileWriter;
use parquet::schema::types::{ColumnDescPtr, SchemaDescriptor};
use rayon::prelude::*;

use self::dictionary::Constant;
use self::layout::Layout;
use crate::CaptureKey;
use crate::checksums::{Owner, Summing};

/// A column with fewer rows is encoded sooner than another thread wakes.
const MIN_SHARED_ROWS: usize = 8192;

/// One encoded column of one row group.
struct Chunk {
    bytes: Bytes,
    /// Boxed, since it is large and a chunk is often moved.
    summary: Box<ColumnCloseResult>,
}

/// Writes a table's file and returns the number of rows.
pub(crate) fn write_file(
    file: impl Write + Send,
    table: &Table,
    key: &CaptureKey,
    batches: usize,
    batch: &(dyn Fn(usize) -> Batch + Sync),
) -> Result<u64> {
    let Layout { schema, properties } = Layout::of(table)?;
    let writer = SerializedFileWriter::new(Summing::new(file), schema.root_schema_ptr(), properties)?;
    let output = Mutex::new(InOrder { writer, waiting: BTreeMap::new() });

    // Each job takes the lowest batch left, so few row groups wait for their turn at any time.
    let next = AtomicUsize::new(0);
    (0..batches).into_par_iter().with_max_len(1).try_for_each(|_| {
        let index = next.fetch_add(1, Ordering::Relaxed);
        // Towards the end there are fewer batches left than threads.
        let is_among_last = batches - index <= rayon::current_num_threads();
        let chunks = row_group(&schema, key, &batch(index), is_among_last)?;
        output.lock().add(index, chunks)
    })?;

    let writer = output.into_inner().writer;
    Summing::close(writer, Owner::new(table.name, &key.run_name, &key.capture_id))
}

/// Appends row groups in order, whatever the order in which they are finished.
struct InOrder<W: Write> {
    writer: SerializedFileWriter<W>,
    waiting: BTreeMap<usize, Vec<Chunk>>,
}

impl<W: Write + Send> InOrder<W> {
    fn add(&mut self, index: usize, chunks: Vec<Chunk>) -> Result<()> {
        self.waiting.insert(index, chunks);
        while let Some(chunks) = self.waiting.remove(&self.writer.flushed_row_groups().len()) {
            let mut group = self.writer.next_row_group()?;
            for Chunk { bytes, summary } in chunks {
                group.append_column(&bytes, *summary)?;
            }
            group.close()?;
        }
        Ok(())
    }
}

/// Encodes a batch. If it `is_shared`, other threads may take some of its columns.
fn row_group(schema: &SchemaDescriptor, key: &CaptureKey, batch: &Batch, is_shared: bool) -> Result<Vec<Chunk>> {
    let keys = [
        Constant::Text(key.run_name.as_str()),
        Constant::Text(&key.capture_id),
        key.rank_id.map_or(Constant::Null, Constant::Int),
    ];
    let (key_columns, own_columns) = schema.columns().split_at(keys.len());
    let keys = key_columns.iter().zip(keys).map(|(column, key)| dictionary::constant(column, key, batch.rows));
    let columns_per_job = if is_shared && batch.rows >= MIN_SHARED_ROWS { 1 } else { usize::MAX };
    let own = own_columns.par_iter().zip(&batch.columns).with_min_len(columns_per_job);
    keys.chain(own.map(|(column, array)| chunk(column, array)).collect::<Vec<_>>()).collect()
}

fn chunk(column: &ColumnDescPtr, array: &dyn Array) -> Result<Chunk> {
    if let Some(constant) = Constant::of(array) {
        dictionary::constant(column, constant, array.len())
    } else if let Some(text) = array.as_dictionary_opt() {
        dictionary::text(column, text)
    } else {
        numbers::encode(column, array)
    }
}

#[cfg(test)]
mod tests;
