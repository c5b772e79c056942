//! What a batch finds in a run before it starts: the captures that are whole, and what killed
//! converters left behind.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::time::Duration;

use crate::commit::{COMMITS, parse_table_path};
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

        let (mut records, mut files) = (Vec::new(), HashMap::new());
        let records_of_run = format!("{COMMITS}/{run}/");
        for entry in self.store.list("")? {
            if entry.path.starts_with(&records_of_run) && entry.path.ends_with(".json") {
                records.push(entry.path);
            } else if parse_table_path(&entry.path).is_some_and(|(it, _)| it == run.as_str()) {
                files.insert(entry.path.clone(), entry);
            }
        }

        let (mut whole, mut listed) = (HashMap::new(), HashSet::new());
        for commit in self.read_commits(&records)?.into_iter().flatten() {
            let paths = commit.paths();
            if paths
                .iter()
                .zip(commit.tables.values())
                .all(|(path, file)| files.get(path).is_some_and(|it| it.bytes == file.bytes))
            {
                whole.insert(commit.key.capture_id.clone(), commit);
            }
            listed.extend(paths);
        }

        let mut unlisted: BTreeMap<&str, Vec<(&str, &Entry)>> = BTreeMap::new();
        for entry in files.values().filter(|entry| !listed.contains(&entry.path)) {
            let name = parse_table_path(&entry.path).and_then(|(_, name)| name.rsplit_once('-'));
            // A file that someone else put here is not named by a generation, and stays.
            if let Some((id, generation)) = name.filter(|(_, it)| it.len() == 16 && u64::from_str_radix(it, 16).is_ok())
            {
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
