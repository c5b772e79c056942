//! Lists of the captures that a run has had, by which a lost commit record is noticed.
//!
//! Files without a record prove nothing, since a killed converter leaves those too. A roster is
//! written after the records that it lists and deleted before them, and is named by its checksum.

use std::collections::BTreeSet;

use twox_hash::XxHash64;

use crate::commit::COMMITS;
use crate::{Commit, Error, Lake, Result, RunName};

const ROSTERS: &str = "_npulake/rosters";

/// What some rosters say.
pub(crate) struct Roster {
    files: Vec<String>,
    /// The paths of commit records.
    records: BTreeSet<String>,
}

impl Lake {
    /// Notes which captures a run has now, so that none can go missing unnoticed.
    pub fn enrol(&self, run: &RunName) -> Result<()> {
        let Roster { mut files, mut records } = self.roster(Some(run))?;
        records.extend(self.records(&format!("{COMMITS}/{run}"))?);
        let text: String = records.iter().flat_map(|path| [path.rsplit('/').next().unwrap_or(path), "\n"]).collect();
        let path = format!("{ROSTERS}/{run}/{}", name_for(text.as_bytes()));
        // Converters that finish together each write one, and the next merges them.
        if !records.is_empty() && self.store.read(std::slice::from_ref(&path))? != [Some(text.clone().into())] {
            self.put(&self.store.staging("")?, &path, text.as_bytes())?;
        }
        files.retain(|file| *file != path);
        self.store.delete(&files)
    }

    /// That of one run, or of all. A damaged roster says nothing.
    pub(crate) fn roster(&self, run: Option<&RunName>) -> Result<Roster> {
        let directory = run.map_or(ROSTERS.into(), |run| format!("{ROSTERS}/{run}"));
        let files = self.store.paths(&directory)?;
        let mut records = BTreeSet::new();
        for (path, bytes) in files.iter().zip(self.store.read(&files)?) {
            if let Some((bytes, (directory, name))) = bytes.zip(path.rsplit_once('/'))
                && name == name_for(&bytes)
            {
                let directory = directory.replacen(ROSTERS, COMMITS, 1);
                records.extend(String::from_utf8_lossy(&bytes).lines().map(|name| [&directory, name].join("/")));
            }
        }
        Ok(Roster { files, records })
    }
}

impl Roster {
    /// The records that it lists and those that were `found`, each once.
    pub fn with(&self, found: Vec<String>) -> Vec<String> {
        self.records.iter().cloned().chain(found.into_iter().filter(|path| !self.records.contains(path))).collect()
    }

    /// Fails if it lists a record that is not among the `commits`.
    pub fn check(mut self, commits: &[Commit], lake: &Lake) -> Result<()> {
        commits.iter().for_each(|commit| _ = self.records.remove(&commit.key.record_path()));
        match self.records.first() {
            // Its run may have been removed meanwhile.
            Some(missing) if lake.roster(None)?.records.contains(missing) => {
                Err(Error::MissingCommit { location: format!("{lake}/{missing}") })
            }
            _ => Ok(()),
        }
    }

    pub fn delete(self, lake: &Lake) -> Result<()> {
        lake.store.delete(&self.files)
    }
}

fn name_for(roster: &[u8]) -> String {
    format!("{:016x}", XxHash64::oneshot(0, roster))
}
