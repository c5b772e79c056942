//! A table whose files are those that the commit records list.

use std::sync::Arc;

use async_trait::async_trait;
use datafusion::arrow::array::{ArrayRef, AsArray, Int32Array, RecordBatch, StringViewArray};
use datafusion::arrow::datatypes::SchemaRef;
use datafusion::catalog::{Session, TableProvider};
use datafusion::common::stats::Precision;
use datafusion::common::{DFSchema, Result, Statistics, exec_err};
use datafusion::datasource::file_format::FileFormat;
use datafusion::datasource::file_format::parquet::{ParquetFormat, transform_schema_to_view};
use datafusion::datasource::listing::PartitionedFile;
use datafusion::datasource::object_store::ObjectStoreUrl;
use datafusion::datasource::physical_plan::{FileGroup, FileScanConfigBuilder, ParquetSource};
use datafusion::logical_expr::expr_rewriter::unnormalize_col;
use datafusion::logical_expr::utils::conjunction;
use datafusion::logical_expr::{Expr, TableProviderFilterPushDown, TableType};
use datafusion::physical_plan::ExecutionPlan;
use datafusion::physical_plan::empty::EmptyExec;
use npulake_lake::{Commit, Lake};
use npulake_schemas::{KEY_COLUMNS, Table};
use object_store::path::Path as ObjectPath;

#[derive(Debug)]
pub(crate) struct LakeTable {
    lake: Lake,
    table: &'static Table,
    schema: SchemaRef,
    commits: Arc<[Commit]>,
}

impl LakeTable {
    pub fn new(lake: Lake, table: &'static Table, commits: Arc<[Commit]>) -> Self {
        Self { lake, table, schema: Arc::new(transform_schema_to_view(&table.schema())), commits }
    }

    /// The captures that have rows here and pass the filters on run, capture and rank. The others'
    /// files are never opened.
    fn captures(&self, state: &dyn Session, filters: &[Expr]) -> Result<Vec<&Commit>> {
        let commits: Vec<&Commit> =
            self.commits.iter().filter(|commit| commit.tables.contains_key(self.table.name)).collect();
        let Some(filter) = conjunction(filters.iter().filter(|it| is_on_keys(it)).cloned().map(unnormalize_col)) else {
            return Ok(commits);
        };
        let keys = || commits.iter().map(|commit| &commit.key);
        let columns: Vec<ArrayRef> = vec![
            Arc::new(StringViewArray::from_iter_values(keys().map(|key| key.run_name.as_str()))),
            Arc::new(StringViewArray::from_iter_values(keys().map(|key| &key.capture_id))),
            Arc::new(Int32Array::from_iter(keys().map(|key| key.rank_id))),
        ];
        let schema = Arc::new(self.schema.project(&Vec::from_iter(0..KEY_COLUMNS.len()))?);
        let filter = state.create_physical_expr(filter, &DFSchema::try_from(schema.clone())?)?;
        let passes = filter.evaluate(&RecordBatch::try_new(schema, columns)?)?.into_array(commits.len())?;
        Ok(commits
            .iter()
            .zip(passes.as_boolean())
            .filter(|(_, passes)| *passes == Some(true))
            .map(|(it, _)| *it)
            .collect())
    }

    fn file(&self, commit: &Commit) -> Result<PartitionedFile> {
        let (path, bytes) = (self.lake.root().join(commit.path(self.table.name)), commit.tables[self.table.name].bytes);
        if !path.metadata().is_ok_and(|file| file.len() == bytes) {
            return exec_err!("{} is missing or damaged: convert that capture again", path.display());
        }
        let mut file = PartitionedFile::new(String::new(), bytes);
        file.object_meta.location = ObjectPath::from_absolute_path(path)?;
        Ok(file)
    }
}

fn is_on_keys(filter: &Expr) -> bool {
    let is_key = |name: &str| KEY_COLUMNS.iter().any(|key| key.name == name);
    !filter.is_volatile() && filter.column_refs().iter().all(|column| is_key(&column.name))
}

#[async_trait]
impl TableProvider for LakeTable {
    fn schema(&self) -> SchemaRef {
        self.schema.clone()
    }

    fn table_type(&self) -> TableType {
        TableType::Base
    }

    fn supports_filters_pushdown(&self, filters: &[&Expr]) -> Result<Vec<TableProviderFilterPushDown>> {
        let support = |filter: &&Expr| match is_on_keys(filter) {
            true => TableProviderFilterPushDown::Exact,
            false => TableProviderFilterPushDown::Inexact,
        };
        Ok(filters.iter().map(support).collect())
    }

    async fn scan(
        &self,
        state: &dyn Session,
        projection: Option<&Vec<usize>>,
        filters: &[Expr],
        limit: Option<usize>,
    ) -> Result<Arc<dyn ExecutionPlan>> {
        let captures = self.captures(state, filters)?;
        if captures.is_empty() {
            return Ok(Arc::new(EmptyExec::new(datafusion::common::project_schema(&self.schema, projection)?)));
        }
        let files = captures.iter().map(|commit| self.file(commit)).collect::<Result<_>>()?;
        let rows = captures.iter().map(|commit| commit.tables[self.table.name].rows as usize).sum();
        let source = Arc::new(ParquetSource::new(self.schema.clone()));
        let scan = FileScanConfigBuilder::new(ObjectStoreUrl::local_filesystem(), source)
            .with_file_groups(FileGroup::new(files).split_files(state.config().target_partitions()))
            .with_statistics(Statistics::new_unknown(&self.schema).with_num_rows(Precision::Inexact(rows)))
            .with_projection_indices(projection.cloned())?
            .with_limit(limit)
            .build();
        ParquetFormat::new().with_options(state.default_table_options().parquet).create_physical_plan(state, scan).await
    }
}
