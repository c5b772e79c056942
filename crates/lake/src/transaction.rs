//! The commit protocol.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use npulake_schemas::{Batch, Sink, Table};
use rayon::prelude::*;
use tempfile::TempDir;

use crate::error::At;
use crate::{CaptureKey, Commit, Lake, Origin, Result, TableFile, encode, files};

/// A new generation of one capture, invisible until [`commit`](Self::commit). Dropping it
/// discards what was written.
#[derive(Debug)]
pub struct Transaction<'a> {
    lake: &'a Lake,
    key: CaptureKey,
    staging: TempDir,
    tables: Mutex<BTreeMap<String, TableFile>>,
}

impl<'a> Transaction<'a> {
    pub(crate) fn new(lake: &'a Lake, key: CaptureKey, staging: TempDir) -> Self {
        Self { lake, key, staging, tables: Mutex::default() }
    }

    /// Makes the files durable, then the record that lists them, and only then deletes the
    /// former generation.
    pub fn commit(self, origin: Origin) -> Result<Commit> {
        let Self { lake, key, staging, tables } = self;
        let tables = tables.into_inner().unwrap_or_else(PoisonError::into_inner);
        let commit = Commit { key, origin, tables };
        let in_lake = |commit: &Commit, table: &str| -> PathBuf { lake.root().join(commit.path(table)) };

        commit
            .tables
            .par_iter()
            .try_for_each(|(table, _)| files::publish(&staging.path().join(table), &in_lake(&commit, table)))?;

        // A damaged record names no files to delete, and replacing it is the repair.
        let former = lake.commit_of(&commit.key).unwrap_or_default();
        let record = staging.path().join("commit.json");
        let json = serde_json::to_vec(&commit).map_err(io::Error::other).at(&record)?;
        files::write_synced(&record, &json)?;
        files::publish(&record, &lake.record_path(&commit.key))?;

        if let Some(former) = former.filter(|former| former.origin.generation != commit.origin.generation) {
            for file in former.tables.keys().map(|table| in_lake(&former, table)) {
                files::if_present(fs::remove_file(&file)).at(&file)?;
            }
        }
        Ok(commit)
    }
}

impl Sink for Transaction<'_> {
    fn write(&self, table: &'static Table, batches: usize, batch: &(dyn Fn(usize) -> Batch + Sync)) -> io::Result<()> {
        let file = File::create_new(self.staging.path().join(table.name))?;
        let rows = encode::write_file(&file, table, &self.key, batches, batch)?;
        file.sync_all()?;
        let written = TableFile { rows, bytes: file.metadata()?.len() };
        self.tables.lock().unwrap_or_else(PoisonError::into_inner).insert(table.name.into(), written);
        Ok(())
    }
}
