//! Where a lake's bytes are kept. Paths are relative to the lake, and joined by `/`.

mod durable;
mod file_system;
mod local;
mod s3;

use std::fmt::{Debug, Display};
use std::fs::File;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use object_store::ObjectStore;
use object_store::path::Path as ObjectPath;
use tempfile::TempDir;

pub use self::s3::without_credentials;
use crate::Result;

/// Opens a path or an `s3://` URL, without touching it.
pub(crate) fn open(location: &Path) -> Result<Arc<dyn Store>> {
    Ok(match location.to_str().filter(|text| text.contains("://")) {
        Some(url) => Arc::new(s3::S3::new(url)?),
        None => Arc::new(local::Local::new(location)?),
    })
}

/// A client for the bucket in an `s3://` URL, set up as a lake's is.
pub fn bucket(url: &str) -> Result<Arc<dyn ObjectStore>> {
    Ok(s3::S3::new(url)?.object_store().1)
}

pub(crate) struct Entry {
    pub path: String,
    pub bytes: u64,
    pub age: Duration,
}

/// A directory on this machine for files being written. Dropping it deletes them.
#[derive(Debug)]
pub(crate) struct Staging {
    pub directory: TempDir,
    /// Tells other converters that this one is alive.
    _lock: Option<File>,
}

/// `Display` gives the lake's absolute path or URL.
pub(crate) trait Store: Debug + Display + Send + Sync {
    /// The files at `paths`, each `None` if it does not exist.
    fn read(&self, paths: &[String]) -> Result<Vec<Option<Vec<u8>>>>;

    /// Every file below some directories, in no order.
    fn list(&self, directories: &[String]) -> Result<Vec<Entry>>;

    /// The path of every file below a directory, in no order.
    fn paths(&self, directory: &str) -> Result<Vec<String>> {
        Ok(self.list(&[directory.into()])?.into_iter().map(|entry| entry.path).collect())
    }

    /// Hears of a large staged file that is complete, and will probably be published.
    fn expect(&self, _staged: &File) {}

    /// Moves staged files to their paths. Each appears whole, and all are durable on return.
    fn publish(&self, files: &[(&Path, &str)]) -> Result<()>;

    /// Deletes files, if they exist.
    fn delete(&self, paths: &[String]) -> Result<()>;

    /// A place to write the files of `owner`, a plain name.
    fn staging(&self, owner: &str) -> Result<Staging>;

    /// Deletes what dead converters staged for the owners that `is_ours` picks, or long ago.
    fn clear_staging(&self, is_ours: &dyn Fn(&str) -> bool, abandoned_after: Duration) -> Result<()>;

    /// Keeps other processes that ask for `name` waiting while the result lives, if the store can.
    fn lock(&self, name: &str) -> Option<File>;

    /// The URL and the client with which a query engine reads the lake.
    fn object_store(&self) -> (&str, Arc<dyn ObjectStore>);

    /// A file's path in that client.
    fn object_path(&self, path: &str) -> ObjectPath;
}
