//! Opens a lake and reads its commit records.

use std::fs;
use std::path::{Path, PathBuf};

use rayon::prelude::*;
use tempfile::TempDir;

use crate::error::At;
use crate::{CaptureKey, Commit, Error, Result, Transaction, files};

/// The version of the layout and schemas that this crate writes.
pub const FORMAT_VERSION: u32 = 1;

const VERSION_FILE: &str = "_npulake/version";
const COMMITS: &str = "_npulake/commits";
const STAGING: &str = "_npulake/staging";

/// A directory of Parquet tables.
///
/// ```
/// # let directory = tempfile::tempdir()?;
/// let lake = npulake_lake::Lake::create(directory.path())?;
/// assert!(lake.commits()?.is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug, Clone)]
pub struct Lake {
    root: PathBuf,
}

impl Lake {
    /// Opens an existing lake.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let file = path.join(VERSION_FILE);
        if !file.is_file() {
            return Err(Error::NotALake { path: path.into() });
        }
        let found = fs::read_to_string(&file).at(&file)?.trim().to_owned();
        if found.parse() != Ok(FORMAT_VERSION) {
            return Err(Error::UnknownFormat { path: path.into(), found });
        }
        Ok(Self { root: path.canonicalize().at(path)? })
    }

    /// Opens a lake, making an empty one first if there is none.
    pub fn create(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        if !path.join(VERSION_FILE).exists() {
            let staging = Self { root: path.into() }.staging_directory()?;
            let staged = staging.path().join("version");
            files::write_synced(&staged, format!("{FORMAT_VERSION}\n").as_bytes())?;
            files::publish(&staged, &path.join(VERSION_FILE))?;
        }
        Self::open(path)
    }

    /// The lake's directory, as an absolute path.
    pub fn root(&self) -> &Path {
        &self.root
    }

    /// Every committed capture, by run and rank.
    pub fn commits(&self) -> Result<Vec<Commit>> {
        let mut records = Vec::new();
        for run in files::list(&self.root.join(COMMITS))?.iter().filter(|run| run.is_dir()) {
            records.extend(files::list(run)?);
        }
        records.retain(|record| record.extension().is_some_and(|extension| extension == "json"));
        let commits = records.par_iter().filter_map(|record| read_commit(record).transpose());
        let mut commits = commits.collect::<Result<Vec<_>>>()?;
        commits.sort_by(|a, b| a.key.cmp(&b.key));
        Ok(commits)
    }

    /// The current generation of one capture.
    pub fn commit_of(&self, key: &CaptureKey) -> Result<Option<Commit>> {
        read_commit(&self.record_path(key))
    }

    /// Whether all of a commit's files are there, at their recorded sizes.
    pub fn is_whole(&self, commit: &Commit) -> bool {
        let size = |table: &str| fs::metadata(self.root.join(commit.path(table))).map(|file| file.len());
        commit.tables.iter().all(|(table, file)| size(table).is_ok_and(|bytes| bytes == file.bytes))
    }

    /// Starts writing a new generation of a capture.
    pub fn begin(&self, key: CaptureKey) -> Result<Transaction<'_>> {
        Ok(Transaction::new(self, key, self.staging_directory()?))
    }

    pub(crate) fn record_path(&self, key: &CaptureKey) -> PathBuf {
        self.root.join(format!("{COMMITS}/{}/{}.json", key.run_name, key.capture_id))
    }

    fn staging_directory(&self) -> Result<TempDir> {
        let staging = self.root.join(STAGING);
        fs::create_dir_all(&staging).and_then(|()| TempDir::new_in(&staging)).at(&staging)
    }
}

fn read_commit(path: &Path) -> Result<Option<Commit>> {
    let parse = |json: Vec<u8>| {
        serde_json::from_slice(&json).map_err(|cause| Error::DamagedCommit { path: path.into(), cause })
    };
    files::if_present(fs::read(path)).at(path)?.map(parse).transpose()
}
