//! The commit protocol.

use std::collections::BTreeMap;
use std::io;

use npulake_schemas::{Batch, Sink, Table};
use parking_lot::Mutex;

use crate::spool::Spool;
use crate::store::Staging;
use crate::{CaptureKey, Commit, Error, Lake, Origin, Result, TableFile, encode};

/// A new generation of one capture, invisible until [`commit`](Self::commit). Dropping it
/// discards what was written.
#[derive(Debug)]
pub struct Transaction<'a> {
    lake: &'a Lake,
    key: CaptureKey,
    /// The generation that was current at the start.
    seen: Option<String>,
    staging: Staging,
    tables: Mutex<BTreeMap<String, TableFile>>,
    /// The files that are still in memory.
    small: Mutex<Vec<Spool>>,
}

impl Lake {
    /// Starts writing a new generation of a capture.
    pub fn begin(&self, key: CaptureKey) -> Result<Transaction<'_>> {
        let former = self.commit_of(&key)?;
        if former.as_ref().is_some_and(Commit::is_compacted) {
            return Err(Error::Compacted); // Other engines would go on reading its old rows.
        }
        let seen = former.map(|commit| commit.generation);
        let staging = self.store.staging(&key.name())?;
        Ok(Transaction { lake: self, seen, staging, key, tables: Mutex::default(), small: Mutex::default() })
    }
}

impl Transaction<'_> {
    /// Makes the files durable, then the record that lists them, and only then deletes the former
    /// generation. If another converter has committed as much of the capture meanwhile, that stays,
    /// and is returned.
    pub fn commit(self, origin: Origin) -> Result<Commit> {
        let Self { lake, key, seen, staging, tables, small } = self;
        small.into_inner().into_iter().try_for_each(Spool::close)?;
        let lock = lake.store.lock(&key.name());
        let former = match lake.commit_of(&key)? {
            Some(rival)
                if Some(&rival.generation) != seen.as_ref() && rival.origin.input_bytes >= origin.input_bytes =>
            {
                return Ok(rival);
            }
            former => former,
        };

        // A file that a record lists is never written over.
        let replaced = former.as_ref().map(|former| former.generation.clone());
        let is_taken = replaced.as_ref() == Some(&origin.fingerprint);
        let generation = if is_taken { format!("{:016x}", fastrand::u64(..)) } else { origin.fingerprint.clone() };
        let commit = Commit { key, origin, generation, replaced, tables: tables.into_inner() };

        let moves: Vec<_> =
            commit.tables.keys().map(|table| (staging.directory.path().join(table), commit.path(table))).collect();
        if let Err(error) =
            lake.store.publish(&Vec::from_iter(moves.iter().map(|(from, to)| (from.as_path(), to.as_str()))))
        {
            // Other engines would read the part that got through. Without a lock, it may be a rival's.
            if lock.is_some() {
                lake.store.delete(&commit.paths())?;
            }
            return Err(error);
        }
        lake.record(&staging, &commit)?;
        lake.store
            .delete(&former.filter(|former| !former.is_compacted()).map(|former| former.paths()).unwrap_or_default())?;
        Ok(commit)
    }
}

impl Sink for Transaction<'_> {
    fn write(&self, table: &'static Table, batches: usize, batch: &(dyn Fn(usize) -> Batch + Sync)) -> io::Result<()> {
        let mut spool = Spool::new(self.staging.directory.path().join(table.name));
        let rows = encode::write_file(&mut spool, table, &self.key, batches, batch)?;
        self.tables.lock().insert(table.name.into(), TableFile { rows, bytes: spool.bytes, shared: None });
        if spool.is_small() {
            self.small.lock().push(spool);
        } else {
            self.lake.store.expect(spool.spill()?);
        }
        Ok(())
    }
}
