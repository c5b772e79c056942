//! The DataFusion session.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::Arc;

use datafusion::catalog::{CatalogProvider, MemoryCatalogProvider, TableProvider};
use datafusion::common::TableReference;
use datafusion::datasource::object_store::ObjectStoreUrl;
use datafusion::execution::SessionStateBuilder;
use datafusion::execution::runtime_env::RuntimeEnvBuilder;
use datafusion::prelude::{DataFrame, SessionConfig, SessionContext};
use datafusion::sql::parser::{DFParser, Statement};
use npulake_lake::{Commit, Lake};
use npulake_queries::View;
use npulake_schemas::Table;
use parking_lot::Mutex;

use crate::catalog::Catalog;
use crate::lake_table::LakeTable;
use crate::memory::SharedPool;
use crate::{Result, dependencies, functions, parameters, suggest};

/// A snapshot of a lake that answers SQL. Clones share their views and parameters.
#[derive(Clone)]
pub struct Session {
    context: SessionContext,
    catalog: Arc<Catalog>,
}

impl Session {
    /// A session over all captures that are committed now.
    pub fn open(lake: &Lake) -> Result<Self> {
        Self::over(lake, lake.commits()?)
    }

    /// A session over some of a lake's captures.
    pub fn over(lake: &Lake, commits: impl Into<Arc<[Commit]>>) -> Result<Self> {
        let (source, commits) = (lake.clone(), commits.into());
        // A table keeps what it has read, so each is made once.
        let made: Mutex<HashMap<&str, Arc<dyn TableProvider>>> = Mutex::default();
        let session = Self::with_tables(move |table| match made.lock().entry(table.name) {
            Entry::Occupied(known) => Ok(known.get().clone()),
            Entry::Vacant(new) => Ok(new.insert(LakeTable::provider(source.clone(), table, commits.clone())?).clone()),
        })?;
        let (url, store) = lake.object_store();
        session.context.register_object_store(ObjectStoreUrl::parse(url)?.as_ref(), store);
        Ok(session)
    }

    /// A session whose tables come from somewhere else, such as memory.
    pub fn with_tables(
        provider: impl Fn(&'static Table) -> datafusion::common::Result<Arc<dyn TableProvider>> + Send + Sync + 'static,
    ) -> Result<Self> {
        let config = SessionConfig::new().with_information_schema(true).with_create_default_catalog_and_schema(false);
        // The logical and the physical planner disagree on whether `coalesce` can be null.
        let config = config.set_bool("datafusion.execution.skip_physical_aggregate_schema_check", true);
        let names = config.options().catalog.clone();
        let state = SessionStateBuilder::new().with_config(config).with_default_features();
        let context = SessionContext::new_with_state(dependencies::ignored_by(state).build());
        functions::register(&context);

        let catalog = Arc::new(Catalog::new(context.state_weak_ref(), Box::new(provider)));
        let schemas = MemoryCatalogProvider::new();
        schemas.register_schema(&names.default_schema, catalog.clone())?;
        context.register_catalog(names.default_catalog, Arc::new(schemas));
        Ok(Self { context, catalog })
    }

    /// Keeps queries within about `bytes` of memory, by spilling sorts and aggregates to temporary files.
    pub fn limit_memory(&self, bytes: u64) -> Result<()> {
        // Scans, results and the program itself are not counted in the pool.
        const POOL_SHARE: f64 = 0.6;
        // With less for each partition, or more files in a merge, a sort finds no room to merge in.
        const PARTITION_BYTES: usize = 128 << 20;
        const FILES_PER_MERGE: usize = 8;

        let (state, pool) = (self.context.state(), (bytes as f64 * POOL_SHARE) as usize);
        let partitions = (pool / PARTITION_BYTES).clamp(1, state.config().target_partitions());
        let runtime = RuntimeEnvBuilder::from_runtime_env(&self.context.runtime_env())
            .with_memory_pool(Arc::new(SharedPool::new(pool, partitions)))
            .with_max_spill_merge_fan_in(FILES_PER_MERGE)
            .with_temp_file_path(tempfile::env::temp_dir())
            .build_arc()?;
        let mut limited = SessionStateBuilder::new_from_existing(state).with_runtime_env(runtime).build();
        limited.config_mut().options_mut().execution.target_partitions = partitions;
        *self.context.state_ref().write() = limited;
        Ok(())
    }

    /// Sets one of the views' parameters. The value is converted to the parameter's type.
    pub fn set(&self, name: &str, value: &str) -> Result<()> {
        self.catalog.set_parameter(name, parameters::parse(name, value)?);
        Ok(())
    }

    /// Plans one statement.
    pub async fn sql(&self, sql: &str) -> Result<DataFrame> {
        let state = self.context.state();
        self.statement(state.sql_to_statement(sql, &state.config_options().sql_parser.dialect)?).await
    }

    /// Splits a script into statements, to be planned one after the other.
    pub fn parse(script: &str) -> Result<Vec<Statement>> {
        Ok(DFParser::parse_sql(script)?.into())
    }

    /// Plans a parsed statement. One that defines something, such as `CREATE VIEW`, takes effect now.
    pub async fn statement(&self, statement: Statement) -> Result<DataFrame> {
        let state = self.context.state();
        let references = state.resolve_table_references(&statement)?;
        let plan = state.statement_to_plan(statement).await.map_err(|error| {
            let is_unknown =
                |table: &&TableReference| error.to_string().contains(&format!(".{}' not found", table.table()));
            match references.iter().find(is_unknown) {
                Some(table) => suggest("table or view", table.table(), self.catalog.public_names()),
                None => error.into(),
            }
        })?;
        Ok(self.context.execute_logical_plan(plan).await?)
    }

    /// Plans one of the views, in the order that it states.
    pub async fn view(&self, name: &str) -> Result<DataFrame> {
        let view = View::named(name).ok_or_else(|| suggest("analysis", name, View::public().map(|view| view.name)))?;
        self.sql(view.sql).await
    }

    /// The underlying session, for all else that DataFusion can do.
    pub fn context(&self) -> &SessionContext {
        &self.context
    }
}
