//! The DataFusion session.

use std::sync::Arc;

use datafusion::catalog::{CatalogProvider, MemoryCatalogProvider, TableProvider};
use datafusion::common::TableReference;
use datafusion::prelude::{DataFrame, SessionConfig, SessionContext};
use datafusion::sql::parser::{DFParser, Statement};
use npulake_lake::{Commit, Lake};
use npulake_queries::View;
use npulake_schemas::Table;

use crate::catalog::Catalog;
use crate::lake_table::LakeTable;
use crate::{Result, functions, parameters, suggest};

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
        let (lake, commits) = (lake.clone(), commits.into());
        Self::with_tables(move |table| Arc::new(LakeTable::new(lake.clone(), table, commits.clone())))
    }

    /// A session whose tables come from somewhere else, such as memory.
    pub fn with_tables(
        provider: impl Fn(&'static Table) -> Arc<dyn TableProvider> + Send + Sync + 'static,
    ) -> Result<Self> {
        let config = SessionConfig::new().with_information_schema(true).with_create_default_catalog_and_schema(false);
        let names = config.options().catalog.clone();
        let context = SessionContext::new_with_config(config);
        functions::register(&context);

        let catalog = Arc::new(Catalog::new(context.state_weak_ref(), Box::new(provider)));
        let schemas = MemoryCatalogProvider::new();
        schemas.register_schema(&names.default_schema, catalog.clone())?;
        context.register_catalog(names.default_catalog, Arc::new(schemas));
        Ok(Self { context, catalog })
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
