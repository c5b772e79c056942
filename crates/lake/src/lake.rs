//! Opens a lake and reads its commit records.

use std::path::Path;
use std::sync::Arc;
use std::{fmt, fs};

use npulake_schemas::TABLES;
use object_store::ObjectStore;
use object_store::path::Path as ObjectPath;
use rayon::prelude::*;

use crate::commit::{COMMITS, EXTENSION, table_directory};
use crate::error::At;
use crate::store::{self, Entry, Staging, Store};
use crate::{CaptureKey, Commit, Error, Result, RunName};

/// The version of the layout and schemas that this crate writes.
pub const FORMAT_VERSION: u32 = 1;

const VERSION_FILE: &str = "_npulake/version";
/// Fewer records are parsed sooner than another thread wakes.
const RECORDS_PER_THREAD: usize = 64;

/// Parquet tables in a directory, or below an `s3://` URL. It displays as that, made absolute.
///
/// ```
/// # let directory = tempfile::tempdir()?;
/// let lake = npulake_lake::Lake::create(directory.path())?;
/// assert!(lake.commits()?.is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Lake {
    pub(crate) store: Arc<dyn Store>,
}

impl Lake {
    /// Opens an existing lake.
    pub fn open(location: impl AsRef<Path>) -> Result<Self> {
        let store = store::open(location.as_ref())?;
        let location = location.as_ref().display().to_string();
        let Some(version) = store.read(&[VERSION_FILE.into()])?.pop().flatten() else {
            return Err(Error::NotALake { location });
        };
        let found = String::from_utf8_lossy(&version).trim().to_owned();
        if found.parse() == Ok(FORMAT_VERSION) {
            Ok(Self { store })
        } else if found.contains(|it: char| it.is_ascii_digit()) {
            Err(Error::UnknownFormat { location, found })
        } else {
            Err(Error::DamagedVersion { location: format!("{store}/{VERSION_FILE}") })
        }
    }

    /// Opens a lake, making an empty one first if there is none.
    pub fn create(location: impl AsRef<Path>) -> Result<Self> {
        match Self::open(&location) {
            Err(Error::NotALake { .. } | Error::DamagedVersion { .. }) => {
                let lake = Self { store: store::open(location.as_ref())? };
                lake.put(&lake.store.staging("")?, VERSION_FILE, format!("{FORMAT_VERSION}\n").as_bytes())?;
                Ok(lake)
            }
            opened => opened,
        }
    }

    /// Every committed capture, by run and rank.
    pub fn commits(&self) -> Result<Vec<Commit>> {
        let roster = self.roster(None)?;
        let records = roster.with(self.records(COMMITS)?);
        let mut commits = self.read_commits(&records)?.into_iter().collect::<Result<Vec<_>>>()?;
        self.check_compaction(&commits)?;
        if commits.len() < records.len() {
            roster.check(&commits, self)?;
        }
        commits.sort_by(|a, b| a.key.cmp(&b.key));
        Ok(commits)
    }

    /// Takes a run out, and returns how many captures it had. If this is interrupted, readers see
    /// only whole captures, and calling it again finishes it.
    pub fn remove(&self, run: &RunName) -> Result<usize> {
        let records = self.records(&format!("{COMMITS}/{run}"))?;
        self.roster(Some(run))?.delete(self)?;
        self.store.delete(&records)?;
        self.store.delete(&Vec::from_iter(self.table_files(run)?.into_iter().map(|entry| entry.path)))?;
        Ok(records.len())
    }

    /// The URL, such as `s3://bucket`, and the client with which a query engine reads the lake.
    pub fn object_store(&self) -> (&str, Arc<dyn ObjectStore>) {
        self.store.object_store()
    }

    /// Where a capture's file of a table is in that client.
    pub fn object_path(&self, commit: &Commit, table: &str) -> Result<ObjectPath> {
        let path = commit.path(table);
        // A local file is checked now, for a better message than a reader's. A request would cost too much.
        let location = format!("{self}/{path}");
        let has_size = |bytes| fs::metadata(&location).is_ok_and(|file| file.len() == bytes);
        match commit.tables.get(table) {
            Some(file) if Path::new(&location).is_absolute() && !has_size(file.bytes) => Err(file.lost(&location)),
            _ => Ok(self.store.object_path(&path)),
        }
    }

    /// The paths of the commit records below a directory.
    pub(crate) fn records(&self, directory: &str) -> Result<Vec<String>> {
        let paths = self.store.paths(directory)?.into_iter();
        // A copy made on macOS has a hidden file beside each.
        Ok(paths.filter(|path| path.ends_with(".json") && !path.contains("/._")).collect())
    }

    /// A run's Parquet files, whether or not a record lists them.
    pub(crate) fn table_files(&self, run: &RunName) -> Result<Vec<Entry>> {
        let mut files =
            self.store.list(&Vec::from_iter(TABLES.iter().map(|table| table_directory(table.name, run))))?;
        files.retain(|file| file.path.ends_with(EXTENSION));
        Ok(files)
    }

    /// The records that still exist, each read or with the reason why not.
    pub(crate) fn read_commits(&self, paths: &[String]) -> Result<Vec<Result<Commit>>> {
        let parse = |(path, json): (&String, Option<Vec<u8>>)| {
            Some(
                Commit::parse(path, &json?)
                    .map_err(|cause| Error::DamagedCommit { location: format!("{self}/{path}"), cause }),
            )
        };
        Ok(paths.par_iter().zip(self.store.read(paths)?).with_min_len(RECORDS_PER_THREAD).filter_map(parse).collect())
    }

    /// A capture's current generation. A damaged record counts as none: replacing it is the repair.
    pub(crate) fn commit_of(&self, key: &CaptureKey) -> Result<Option<Commit>> {
        Ok(self.read_commits(&[key.record_path()])?.pop().and_then(Result::ok))
    }

    /// Creates or replaces a capture's record.
    pub(crate) fn record(&self, staging: &Staging, commit: &Commit) -> Result<()> {
        self.put(staging, &commit.key.record_path(), commit.to_json().at(staging.directory.path())?.as_bytes())
    }

    pub(crate) fn put(&self, staging: &Staging, path: &str, bytes: &[u8]) -> Result<()> {
        let staged = staging.directory.path().join("_record");
        fs::write(&staged, bytes).at(&staged)?;
        self.store.publish(&[(&staged, path)])
    }
}

impl fmt::Display for Lake {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.store, f)
    }
}
