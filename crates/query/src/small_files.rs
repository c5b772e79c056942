//! Tables of small files, read whole and kept in memory.
//!
//! For each file that it opens, DataFusion plans, registers metrics and makes two requests, one
//! after the other. On a few hundred rows, that is nearly all of the cost, and a view of a large
//! job pays it for every rank and every mention of the table.

use std::sync::Arc;

use datafusion::arrow::array::RecordBatch;
use datafusion::arrow::compute::cast;
use datafusion::arrow::datatypes::SchemaRef;
use datafusion::catalog::Session;
use datafusion::common::Result;
use datafusion::common::runtime::SpawnedTask;
use datafusion::error::DataFusionError;
use datafusion::execution::memory_pool::MemoryLimit;
use npulake_lake::{Commit, Lake, TableFile};
use npulake_schemas::Table;

/// With more rows in the average file, reading only the columns that a query needs pays.
const MAX_MEAN_ROWS: u64 = 2048;
const MAX_TABLE_BYTES: u64 = 256 << 20;
/// A table may also take no more than this part of the memory limit.
const TABLES_PER_LIMIT: u64 = 32;
/// About what a value takes in memory: a number 8 bytes, and a text 16 or more.
const CELL_BYTES: u64 = 16;

/// Put among the extensions of a session's configuration, this leaves all reading of files to the
/// plans, so that they can run on other machines.
#[derive(Debug)]
pub struct RemotePlans;

/// Whether these files of a table are best read by [`read`].
pub(crate) fn suits(state: &dyn Session, table: &Table, files: &[(usize, &TableFile)]) -> bool {
    let rows = files.iter().fold(0, |rows, (_, file)| file.rows.saturating_add(rows));
    let room = match state.runtime_env().memory_pool.memory_limit() {
        MemoryLimit::Finite(bytes) => MAX_TABLE_BYTES.min(bytes as u64 / TABLES_PER_LIMIT),
        _ => MAX_TABLE_BYTES,
    };
    state.config().get_extension::<RemotePlans>().is_none()
        && files.iter().all(|(_, file)| file.shared.is_none())
        && rows <= MAX_MEAN_ROWS * files.len() as u64
        && rows * table.columns().count() as u64 * CELL_BYTES <= room
}

/// The rows of the `chosen` among the `commits`, with the types of `schema`.
pub(crate) async fn read(
    lake: Lake,
    table: &'static Table,
    schema: &SchemaRef,
    commits: Arc<[Commit]>,
    chosen: Vec<usize>,
) -> Result<Vec<RecordBatch>> {
    let task = SpawnedTask::spawn_blocking(move || {
        lake.read_whole(table, &Vec::from_iter(chosen.iter().map(|&it| &commits[it])))
    });
    let batches = task.join_unwind().await.map_err(|error| DataFusionError::ExecutionJoin(error.into()))?;
    let with_views = |batch: RecordBatch| {
        let columns = batch.columns().iter().zip(schema.fields()).map(|(column, it)| cast(column, it.data_type()));
        Ok(RecordBatch::try_new(schema.clone(), columns.collect::<Result<_, _>>()?)?)
    };
    batches.map_err(|error| DataFusionError::External(error.into()))?.into_iter().map(with_views).collect()
}
