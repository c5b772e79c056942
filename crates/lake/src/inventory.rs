//! What a batch finds in a run before it starts: the captures that are whole, and what killed
//! converters left behind.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use rayon::prelude::*;

use crate::commit::{COMMITS, capture_and_generation};
use crate::store::Entry;
use crate::{CaptureKey, Commit, Lake, Result, RunName};

/// No commit takes this long, so a file without a record is then known to be left over, even where
/// there is no lock to tell.
const ABANDONED_AFTER: Duration = Duration::from_secs(3600);

/// The captures of one run whose files are all there, at their recorded sizes.
#[derive(Debug)]
pub struct Inventory(HashMap<String, Commit>);

impl Inventory {
    /// A capture's current generation.
    pub fn get(&self, capture_id: &str) -> Option<&Commit> {
        self.0.get(capture_id)
    }

    /// All of them, in no order.
    pub fn commits(&self) -> impl Iterator<Item = &Commit> {
        self.0.values()
    }
}

impl Lake {
    /// Takes stock of a run, and clears its leftovers: at once those of the captures in `ours`, and
    /// others, which may be another machine's work, when they are old.
    pub fn prepare(&self, run: &RunName, ours: &HashSet<&str>) -> Result<Inventory> {
        let is_ours = |owner: &str| {
            owner.is_empty() || owner.split_once('=').is_some_and(|(it, id)| it == run.as_str() && ours.contains(id))
        };
        self.store.clear_staging(&is_ours, 24 * ABANDONED_AFTER)?;

        let (files, commits) =
            rayon::join(|| self.table_files(run), || self.read_commits(&self.records(&format!("{COMMITS}/{run}"))?));
        let (files, commits) = (files?, commits?);
        let files = Vec::from_iter(files.into_iter().map(|file| (file, AtomicBool::new(false))));
        let by_path: foldhash::HashMap<&str, _> = files.iter().map(|it| (it.0.path.as_str(), it)).collect();
        let is_whole = |commit: &Commit| {
            let sound = commit.tables.iter().filter(|(table, file)| {
                by_path.get(commit.path(table).as_str()).is_some_and(|(found, is_listed)| {
                    is_listed.store(true, Relaxed);
                    found.bytes == file.bytes
                })
            });
            sound.count() == commit.tables.len()
        };
        let whole = commits.into_par_iter().flatten().filter(is_whole);
        let whole = whole.map(|commit| (commit.key.capture_id.clone(), commit)).collect();

        let mut unlisted: BTreeMap<&str, Vec<(&str, &Entry)>> = BTreeMap::new();
        for (entry, _) in files.iter().filter(|(_, is_listed)| !is_listed.load(Relaxed)) {
            if let Some((id, generation)) = capture_and_generation(&entry.path) {
                unlisted.entry(id).or_default().push((generation, entry));
            }
        }
        for (id, files) in unlisted {
            self.clear(
                &CaptureKey { run_name: run.clone(), rank_id: None, capture_id: id.into() },
                &files,
                ours.contains(id),
            )?;
        }
        Ok(Inventory(whole))
    }

    /// Deletes those of a capture's files, each with its generation, that no record will ever list.
    fn clear(&self, key: &CaptureKey, files: &[(&str, &Entry)], is_ours: bool) -> Result<()> {
        // With the lock, no commit is under way. One may have finished since the listing.
        let lock = self.store.lock(&key.name());
        let current = self.commit_of(key)?;
        if current.is_none() && !is_ours {
            return Ok(()); // These may be all that is left of the capture.
        }
        let listed = current.as_ref().map(Commit::paths).unwrap_or_default();
        let replaced = current.and_then(|commit| commit.replaced);
        let is_leftover = |(generation, entry): &&(&str, &Entry)| {
            let is_dead =
                is_ours && (lock.is_some() || replaced.as_deref() == Some(generation)) || entry.age > ABANDONED_AFTER;
            is_dead && !listed.contains(&entry.path)
        };
        self.store.delete(&Vec::from_iter(files.iter().filter(is_leftover).map(|(_, entry)| entry.path.clone())))
    }
}
