//! A table whose files are those that the commit records list.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use async_trait::async_trait;
use datafusion::arrow::array::{ArrayRef, AsArray, Int32Array, RecordBatch, StringViewArray};
use datafusion::arrow::datatypes::SchemaRef;
use datafusion::catalog::view::ViewTable;
use datafusion::catalog::{Session, TableProvider};
use datafusion::common::stats::Precision;
use datafusion::common::{DFSchema, Result, Statistics, project_schema};
use datafusion::datasource::file_format::parquet::transform_schema_to_view;
use datafusion::datasource::listing::PartitionedFile;
use datafusion::datasource::memory::MemorySourceConfig;
use datafusion::datasource::object_store::ObjectStoreUrl;
use datafusion::datasource::physical_plan::{FileGroup, FileScanConfigBuilder, ParquetSource};
use datafusion::datasource::provider_as_source;
use datafusion::datasource::source::DataSourceExec;
use datafusion::error::DataFusionError;
use datafusion::logical_expr::expr_rewriter::unnormalize_col;
use datafusion::logical_expr::utils::{conjunction, disjunction};
use datafusion::logical_expr::{Expr, LogicalPlanBuilder, TableProviderFilterPushDown, TableType, col, lit};
use datafusion::physical_plan::ExecutionPlan;
use datafusion::physical_plan::empty::EmptyExec;
use npulake_lake::{Commit, Lake, TableFile};
use npulake_schemas::{KEY_COLUMNS, Table};
use tokio::sync::OnceCell;

use crate::checked_reads::CheckedReads;
use crate::small_files;

#[derive(Debug)]
pub(crate) struct LakeTable {
    lake: Lake,
    table: &'static Table,
    schema: SchemaRef,
    commits: Arc<[Commit]>,
    /// All rows, once they were read as small files.
    kept: OnceCell<Vec<RecordBatch>>,
}

impl LakeTable {
    /// The rows of exactly these captures.
    pub fn provider(lake: Lake, table: &'static Table, commits: Arc<[Commit]>) -> Result<Arc<dyn TableProvider>> {
        let schema = Arc::new(transform_schema_to_view(&table.schema()));
        let this = Arc::new(Self { lake, table, schema, commits, kept: OnceCell::new() });
        let Some(filter) = this.filter_for_shared_files() else { return Ok(this) };
        let plan = LogicalPlanBuilder::scan(table.name, provider_as_source(this), None)?.filter(filter)?.build()?;
        Ok(Arc::new(ViewTable::new(plan, None)))
    }

    /// Each with its capture's place among the commits.
    fn files(&self) -> impl Iterator<Item = (usize, &TableFile)> {
        self.commits.iter().enumerate().filter_map(|(index, commit)| Some((index, commit.tables.get(self.table.name)?)))
    }

    /// What picks the captures' rows, if they lie in compacted files with others'.
    fn filter_for_shared_files(&self) -> Option<Expr> {
        let mut others_rows: BTreeMap<String, u64> = BTreeMap::new();
        for (commit, file, shared) in
            self.files().filter_map(|(commit, file)| Some((commit, file, file.shared.as_ref()?)))
        {
            let rows = others_rows.entry(self.commits[commit].path(self.table.name)).or_insert(shared.rows);
            *rows = rows.saturating_sub(file.rows);
        }
        others_rows.values().find(|&&rows| rows > 0)?;
        disjunction(self.commits.chunk_by(|a, b| a.key.run_name == b.key.run_name).map(|run| {
            let ids = run.iter().map(|commit| lit(&commit.key.capture_id)).collect();
            col("run_name").eq(lit(run[0].key.run_name.as_str())).and(col("capture_id").in_list(ids, false))
        }))
    }

    /// The captures that have rows here and pass the filters on run, capture and rank. The others'
    /// files are never opened.
    fn captures(&self, state: &dyn Session, filters: &[Expr]) -> Result<Vec<(usize, &TableFile)>> {
        let files: Vec<_> = self.files().collect();
        let Some(filter) = conjunction(filters.iter().filter(|it| is_on_keys(it)).cloned().map(unnormalize_col)) else {
            return Ok(files);
        };
        let keys = || files.iter().map(|&(commit, _)| &self.commits[commit].key);
        let columns: Vec<ArrayRef> = vec![
            Arc::new(StringViewArray::from_iter_values(keys().map(|key| key.run_name.as_str()))),
            Arc::new(StringViewArray::from_iter_values(keys().map(|key| &key.capture_id))),
            Arc::new(Int32Array::from_iter(keys().map(|key| key.rank_id))),
        ];
        let schema = Arc::new(self.schema.project(&Vec::from_iter(0..KEY_COLUMNS.len()))?);
        let filter = state.create_physical_expr(filter, &DFSchema::try_from(schema.clone())?)?;
        let passes = filter.evaluate(&RecordBatch::try_new(schema, columns)?)?.into_array(files.len())?;
        Ok(files
            .iter()
            .zip(passes.as_boolean())
            .filter(|(_, passes)| *passes == Some(true))
            .map(|(it, _)| *it)
            .collect())
    }

    async fn read_small(&self, files: &[(usize, &TableFile)]) -> Result<Vec<RecordBatch>> {
        let chosen = files.iter().map(|&(commit, _)| commit).collect();
        let read = small_files::read(self.lake.clone(), self.table, &self.schema, self.commits.clone(), chosen);
        match files.len() == self.files().count() {
            true => self.kept.get_or_try_init(|| read).await.cloned(),
            false => read.await,
        }
    }

    fn scan_files(
        &self,
        state: &dyn Session,
        chosen: &[(usize, &TableFile)],
        projection: Option<&Vec<usize>>,
        limit: Option<usize>,
    ) -> Result<Arc<dyn ExecutionPlan>> {
        let (mut files, mut checked, mut rows) = (Vec::new(), HashMap::new(), 0);
        for &(commit, file) in chosen {
            let commit = &self.commits[commit];
            rows += file.rows as usize;
            let path = self
                .lake
                .object_path(commit, self.table.name)
                .map_err(|error| DataFusionError::External(error.into()))?;
            if !checked.contains_key(&path) {
                checked.extend(self.lake.checked_file(commit, self.table.name).map(|it| (path.clone(), Arc::new(it))));
                let mut partitioned = PartitionedFile::new(String::new(), file.bytes);
                partitioned.object_meta.location = path;
                files.push(partitioned);
            }
        }
        let reads =
            CheckedReads { files: checked, footers: state.runtime_env().cache_manager.get_file_metadata_cache() };
        let source =
            ParquetSource::new(self.schema.clone()).with_table_parquet_options(state.default_table_options().parquet);
        let source = Arc::new(source.with_parquet_file_reader_factory(Arc::new(reads)));
        let scan = FileScanConfigBuilder::new(ObjectStoreUrl::parse(self.lake.object_store().0)?, source)
            .with_file_groups(FileGroup::new(files).split_files(state.config().target_partitions()))
            .with_statistics(Statistics::new_unknown(&self.schema).with_num_rows(Precision::Inexact(rows)))
            .with_projection_indices(projection.cloned())?
            .with_limit(limit)
            .build();
        Ok(DataSourceExec::from_data_source(scan))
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
        let has_own_files = self.files().all(|(_, file)| file.shared.is_none());
        let support = |filter: &&Expr| match has_own_files && is_on_keys(filter) {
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
        let mut files = self.captures(state, filters)?;
        if files.is_empty() {
            return Ok(Arc::new(EmptyExec::new(project_schema(&self.schema, projection)?)));
        }
        if !small_files::suits(state, self.table, &files) {
            return self.scan_files(state, &files, projection, limit);
        }
        // A limit reaches a scan only if no filter is left above it.
        let mut wanted = limit.map_or(u64::MAX, |rows| rows.max(1) as u64);
        files.retain(|(_, file)| {
            let is_needed = wanted > 0;
            wanted = wanted.saturating_sub(file.rows);
            is_needed
        });
        let batches = self.read_small(&files).await?;
        let partitions = batches.chunks(batches.len().div_ceil(state.config().target_partitions())).map(Vec::from);
        Ok(MemorySourceConfig::try_new_exec(&Vec::from_iter(partitions), self.schema(), projection.cloned())?)
    }
}
