//! What a server needs in order to read a plan: npulake's functions, and object stores.

use std::sync::Arc;

use datafusion::common::{Result, not_impl_err};
use datafusion::error::DataFusionError;
use datafusion::execution::SessionState;
use datafusion::execution::object_store::{DefaultObjectStoreRegistry, ObjectStoreRegistry};
use datafusion::execution::runtime_env::RuntimeEnvBuilder;
use npulake::Session;
use object_store::ObjectStore;
use url::Url;

/// A session with every function, and no tables.
pub(crate) fn functions() -> anyhow::Result<SessionState> {
    Ok(Session::with_tables(|table| not_impl_err!("only a client can plan a scan of {}", table.name))?
        .context()
        .state())
}

/// A runtime that reads local files and any bucket.
pub(crate) fn builder() -> RuntimeEnvBuilder {
    RuntimeEnvBuilder::new().with_object_store_registry(Arc::new(Buckets::default()))
}

/// Opens a bucket when a plan first names it, with this process's `AWS_*` variables. So no
/// credential travels with a plan.
#[derive(Debug, Default)]
struct Buckets(DefaultObjectStoreRegistry);

impl ObjectStoreRegistry for Buckets {
    fn register_store(&self, url: &Url, store: Arc<dyn ObjectStore>) -> Option<Arc<dyn ObjectStore>> {
        self.0.register_store(url, store)
    }

    fn get_store(&self, url: &Url) -> Result<Arc<dyn ObjectStore>> {
        self.0.get_store(url).or_else(|_| {
            let store = npulake::lake::bucket(url.as_str()).map_err(|error| DataFusionError::External(error.into()))?;
            self.0.register_store(url, store.clone());
            Ok(store)
        })
    }
}
