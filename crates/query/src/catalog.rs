//! The names that SQL can use. A view is planned when it is first named, so start-up plans none.

use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, Weak};

use async_trait::async_trait;
use datafusion::catalog::view::ViewTable;
use datafusion::catalog::{MemorySchemaProvider, SchemaProvider, TableProvider};
use datafusion::common::{Result, ScalarValue, internal_datafusion_err};
use datafusion::execution::SessionState;
use datafusion::logical_expr::{LogicalPlan, TableType};
use npulake_queries::View;
use npulake_schemas::{TABLES, Table};
use parking_lot::{Mutex, RwLock};

use crate::parameters;

type TableFactory = Box<dyn Fn(&'static Table) -> Result<Arc<dyn TableProvider>> + Send + Sync>;

pub(crate) struct Catalog {
    state: Weak<RwLock<SessionState>>,
    tables: TableFactory,
    views: Mutex<Views>,
    /// What the user creates.
    own: MemorySchemaProvider,
}

#[derive(Default)]
struct Views {
    settings: HashMap<String, ScalarValue>,
    planned: HashMap<&'static str, Arc<dyn TableProvider>>,
}

impl Catalog {
    pub fn new(state: Weak<RwLock<SessionState>>, tables: TableFactory) -> Self {
        Self { state, tables, views: Mutex::default(), own: MemorySchemaProvider::new() }
    }

    pub fn set_parameter(&self, name: &str, value: ScalarValue) {
        let mut views = self.views.lock();
        views.settings.insert(name.into(), value);
        views.planned.clear();
    }

    pub fn public_names(&self) -> Vec<String> {
        let built_in = TABLES.iter().map(|table| table.name).chain(View::public().map(|view| view.name));
        built_in.chain([parameters::VIEW]).map(String::from).chain(self.own.table_names()).collect()
    }

    async fn view(&self, view: &'static View) -> Result<Arc<dyn TableProvider>> {
        if let Some(planned) = self.views.lock().planned.get(view.name) {
            return Ok(planned.clone());
        }
        let state =
            self.state.upgrade().ok_or_else(|| internal_datafusion_err!("the session is closed"))?.read().clone();
        // A view's order is for showing it. A query over it should not pay for the sort.
        let plan = match state.create_logical_plan(view.sql).await? {
            LogicalPlan::Sort(sort) if sort.fetch.is_none() => Arc::unwrap_or_clone(sort.input),
            plan => plan,
        };
        let planned = Arc::new(ViewTable::new(plan, Some(view.sql.into())));
        self.views.lock().planned.insert(view.name, planned.clone());
        Ok(planned)
    }
}

#[async_trait]
impl SchemaProvider for Catalog {
    fn table_names(&self) -> Vec<String> {
        self.public_names()
    }

    async fn table(&self, name: &str) -> Result<Option<Arc<dyn TableProvider>>> {
        if let Some(table) = Table::named(name) {
            (self.tables)(table).map(Some)
        } else if let Some(view) = View::named(name) {
            self.view(view).await.map(Some)
        } else if name == parameters::VIEW {
            Ok(Some(Arc::new(ViewTable::new(parameters::plan(&self.views.lock().settings)?, None))))
        } else {
            self.own.table(name).await
        }
    }

    async fn table_type(&self, name: &str) -> Result<Option<TableType>> {
        match View::named(name) {
            Some(_) => Ok(Some(TableType::View)),
            None => Ok(self.table(name).await?.map(|table| table.table_type())),
        }
    }

    fn register_table(&self, name: String, table: Arc<dyn TableProvider>) -> Result<Option<Arc<dyn TableProvider>>> {
        if self.table_exist(&name) {
            return datafusion::common::plan_err!("{name} already exists");
        }
        self.own.register_table(name, table)
    }

    fn deregister_table(&self, name: &str) -> Result<Option<Arc<dyn TableProvider>>> {
        self.own.deregister_table(name)
    }

    fn table_exist(&self, name: &str) -> bool {
        Table::named(name).is_some()
            || View::named(name).is_some()
            || name == parameters::VIEW
            || self.own.table_exist(name)
    }
}

impl fmt::Debug for Catalog {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Catalog").finish_non_exhaustive()
    }
}
