//! A table whose files are those that the commit records list.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use async_trait::async_trait;
use datafusion::arrow::array::{ArrayRef, AsArray, Int32Array, RecordBatch, StringViewArray};
use datafusion::arrow::datatypes::SchemaRef;
use datafusion::catalog::view::ViewTable;
use datafusion::catalog::{Session, TableProvider};
use datafusion::common::stats::Precision;
use datafusion::common::{DFSchema, Result, Statistics, project_schema};
use datafusion::datasource::file_format::FileFormat;
use datafusion::datasource::file_format::parquet::{ParquetFormat, transform_schema_to_view};
use datafusion::datasource::listing::PartitionedFile;
use datafusion::datasource::object_store::ObjectStoreUrl;
use datafusion::datasource::physical_plan::{FileGroup, FileScanConfigBuilder, ParquetSource};
use datafusion::datasource::provider_as_source;
use datafusion::error::DataFusionError;
use datafusion::logical_expr::expr_rewriter::unnormalize_col;
use datafusion::logical_expr::utils::{conjunction, disjunction};
use datafusion::logical_expr::{Expr, LogicalPlanBuilder, TableProviderFilterPushDown, TableType, col, lit};
use datafusion::physical_plan::ExecutionPlan;
use datafusion::physical_plan::empty::EmptyExec;
use npulake_lake::{Commit, Lake, TableFile};
use npulake_schemas::{KEY_COLUMNS, Table};

#[derive(Debug, Clone)]
pub(crate) struct LakeTable {
    lake: Lake,
    table: &'static Table,
    schema: SchemaRef,
    commits: Arc<[Commit]>,
}

impl LakeTable {
    /// The rows of exactly these captures.
    pub fn provider(lake: Lake, table: &'static Table, commits: Arc<[Commit]>) -> Result<Arc<dyn TableProvider>> {
        let this = Arc::new(Self { lake, table, schema: Arc::new(transform_schema_to_view(&table.schema())), commits });
        let Some(filter) = this.filter_for_shared_files() else { return Ok(this) };
        let plan = LogicalPlanBuilder::scan(table.name, provider_as_source(this), None)?.filter(filter)?.build()?;
        Ok(Arc::new(ViewTable::new(plan, None)))
    }

    fn files(&self) -> impl Iterator<Item = (&Commit, &TableFile)> {
        self.commits.iter().filter_map(|commit| Some((commit, commit.tables.get(self.table.name)?)))
    }

    /// What picks the captures' rows, if they lie in compacted files with others'.
    fn filter_for_shared_files(&self) -> Option<Expr> {
        let mut others_rows: BTreeMap<String, u64> = BTreeMap::new();
        for (commit, file, shared) in
            self.files().filter_map(|(commit, file)| Some((commit, file, file.shared.as_ref()?)))
        {
            let rows = others_rows.entry(commit.path(self.table.name)).or_insert(shared.rows);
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
    fn captures(&self, state: &dyn Session, filters: &[Expr]) -> Result<Vec<(&Commit, &TableFile)>> {
        let files: Vec<_> = self.files().collect();
        let Some(filter) = conjunction(filters.iter().filter(|it| is_on_keys(it)).cloned().map(unnormalize_col)) else {
            return Ok(files);
        };
        let keys = || files.iter().map(|(commit, _)| &commit.key);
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
        let (mut files, mut seen, mut rows) = (Vec::new(), HashSet::new(), 0);
        for (commit, file) in self.captures(state, filters)? {
            rows += file.rows as usize;
            if file.shared.is_none() || seen.insert(commit.path(self.table.name)) {
                let mut partitioned = PartitionedFile::new(String::new(), file.bytes);
                partitioned.object_meta.location = self
                    .lake
                    .object_path(commit, self.table.name)
                    .map_err(|error| DataFusionError::External(error.into()))?;
                files.push(partitioned);
            }
        }
        if files.is_empty() {
            return Ok(Arc::new(EmptyExec::new(project_schema(&self.schema, projection)?)));
        }
        let source = Arc::new(ParquetSource::new(self.schema.clone()));
        let scan = FileScanConfigBuilder::new(ObjectStoreUrl::parse(self.lake.object_store().0)?, source)
            .with_file_groups(FileGroup::new(files).split_files(state.config().target_partitions()))
            .with_statistics(Statistics::new_unknown(&self.schema).with_num_rows(Precision::Inexact(rows)))
            .with_projection_indices(projection.cloned())?
            .with_limit(limit)
            .build();
        ParquetFormat::new().with_options(state.default_table_options().parquet).create_physical_plan(state, scan).await
    }
}
