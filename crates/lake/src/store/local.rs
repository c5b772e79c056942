//! A lake in a directory.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;
use std::{fmt, io};

use object_store::ObjectStore;
use object_store::local::LocalFileSystem;
use object_store::path::Path as ObjectPath;
use twox_hash::XxHash64;
use walkdir::WalkDir;

use super::{Entry, Staging, Store};
use crate::Result;
use crate::error::At;

const STAGING: &str = "_npulake/staging";
const LOCKS: &str = "_npulake/locks";
/// Names share this many lock files, which are never deleted.
const LOCK_FILES: u64 = 64;

#[derive(Debug)]
pub(super) struct Local {
    root: PathBuf,
    prefix: ObjectPath,
}

impl Local {
    pub fn new(root: &Path) -> Result<Self> {
        // An object path holds no `..`, and the lake may not exist yet.
        let absolute = std::path::absolute(root).at(root)?;
        let (existing, real) = absolute
            .ancestors()
            .find_map(|it| Some((it, it.canonicalize().ok()?)))
            .unwrap_or((&absolute, absolute.clone()));
        let root: PathBuf =
            real.components().chain(absolute.components().skip(existing.components().count())).collect();
        Ok(Self { prefix: ObjectPath::from_absolute_path(&root).map_err(io::Error::other).at(&root)?, root })
    }
}

impl fmt::Display for Local {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.root.display().fmt(f)
    }
}

impl Store for Local {
    fn read(&self, paths: &[String]) -> Result<Vec<Option<Vec<u8>>>> {
        let read = |path: PathBuf| if_present(fs::read(&path)).at(&path);
        paths.iter().map(|path| read(self.root.join(path))).collect()
    }

    fn list(&self, directory: &str) -> Result<Vec<Entry>> {
        let top = self.root.join(directory);
        let mut entries = Vec::new();
        for entry in WalkDir::new(&top).follow_links(true) {
            // Other converters delete files meanwhile.
            let found = entry.and_then(|entry| Ok((entry.metadata()?, entry)));
            let Some((facts, entry)) = if_present(found.map_err(io::Error::from)).at(&top)? else { continue };
            if let Some(path) =
                entry.path().strip_prefix(&self.root).ok().and_then(Path::to_str).filter(|_| facts.is_file())
            {
                entries.push(Entry { path: path.into(), bytes: facts.len(), age: age(&facts) });
            }
        }
        Ok(entries)
    }

    fn publish(&self, files: &[(&Path, &str)]) -> Result<()> {
        files.iter().try_for_each(|(staged, _)| sync(staged).at(staged))?;
        let targets: Vec<PathBuf> = files.iter().map(|(_, path)| self.root.join(path)).collect();
        for ((staged, _), target) in files.iter().zip(&targets) {
            create_parent(target).and_then(|()| fs::rename(staged, target)).at(target)?;
        }
        targets.iter().filter_map(|target| target.parent()).try_for_each(|directory| sync(directory).at(directory))
    }

    fn delete(&self, paths: &[String]) -> Result<()> {
        let delete = |path: PathBuf| if_present(fs::remove_file(&path)).map(drop).at(&path);
        paths.iter().try_for_each(|path| delete(self.root.join(path)))
    }

    fn staging(&self, owner: &str) -> Result<Staging> {
        let parent = self.root.join(STAGING);
        fs::create_dir_all(&parent).at(&parent)?;
        // Nobody clears the directory between its making and its locking.
        let _clearing = self.lock(STAGING);
        let directory = tempfile::Builder::new().prefix(&format!("{owner}@")).tempdir_in(&parent).at(&parent)?;
        let lock = File::open(directory.path()).ok().filter(|directory| directory.lock().is_ok());
        Ok(Staging { directory, _lock: lock })
    }

    fn clear_staging(&self, is_ours: &dyn Fn(&str) -> bool, abandoned_after: Duration) -> Result<()> {
        let parent = self.root.join(STAGING);
        let _clearing = self.lock(STAGING);
        for entry in if_present(fs::read_dir(&parent)).at(&parent)?.into_iter().flatten().flatten() {
            // A lock may not reach other machines, so their shards' directories are left alone.
            let name = entry.file_name();
            let is_ours = name.to_str().and_then(|name| name.rsplit_once('@')).is_some_and(|(owner, _)| is_ours(owner));
            let is_old = entry.metadata().is_ok_and(|facts| age(&facts) > abandoned_after);
            let is_alive =
                File::open(entry.path()).is_ok_and(|it| matches!(it.try_lock(), Err(TryLockError::WouldBlock)));
            if (is_ours || is_old) && !is_alive {
                if_present(fs::remove_dir_all(entry.path())).at(&entry.path())?;
            }
        }
        Ok(())
    }

    fn lock(&self, name: &str) -> Option<File> {
        let directory = self.root.join(LOCKS);
        let number = if name == STAGING { LOCK_FILES } else { XxHash64::oneshot(0, name.as_bytes()) % LOCK_FILES };
        let file = fs::create_dir_all(&directory)
            .and_then(|()| File::options().create(true).append(true).open(directory.join(number.to_string())));
        file.ok().filter(|file| file.lock().is_ok())
    }

    fn object_store(&self) -> (&str, Arc<dyn ObjectStore>) {
        ("file://", Arc::new(LocalFileSystem::new()))
    }

    fn object_path(&self, path: &str) -> ObjectPath {
        self.prefix.parts().chain(ObjectPath::from(path).parts()).collect()
    }
}

fn age(facts: &fs::Metadata) -> Duration {
    facts.modified().ok().and_then(|time| time.elapsed().ok()).unwrap_or_default()
}

/// Makes the directories above a path, so that they survive a power cut.
fn create_parent(path: &Path) -> io::Result<()> {
    let Some(directory) = path.parent().filter(|directory| !directory.is_dir()) else { return Ok(()) };
    create_parent(directory)?;
    fs::create_dir_all(directory)?;
    directory.parent().map_or(Ok(()), sync)
}

fn sync(path: &Path) -> io::Result<()> {
    File::open(path)?.sync_all()
}

/// Turns "no such file" into `None`.
fn if_present<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => Ok(None),
        other => other.map(Some),
    }
}
