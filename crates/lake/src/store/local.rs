//! A lake in a directory.

use std::fs::{self, DirEntry, File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, SystemTime};
use std::{fmt, io};

use object_store::ObjectStore;
use object_store::local::LocalFileSystem;
use object_store::path::Path as ObjectPath;
use rayon::prelude::*;
use twox_hash::XxHash64;

use super::durable::{self, Directories};
use super::file_system::FileSystem;
use super::{Entry, Staging, Store};
use crate::Result;
use crate::error::At;

const STAGING: &str = "_npulake/staging";
const LOCKS: &str = "_npulake/locks";
/// Names share this many lock files, which are never deleted.
const LOCK_FILES: u64 = 64;
/// Nothing of a lake lies further below a listed directory, and a loop of links ends here.
const MAX_DEPTH: usize = 2;
/// Fewer files are read sooner than another thread wakes.
const FILES_PER_THREAD: usize = 64;

#[derive(Debug)]
pub(super) struct Local {
    root: PathBuf,
    prefix: ObjectPath,
    directories: Directories,
    /// Known once something is staged.
    file_system: OnceLock<Option<FileSystem>>,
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
        let prefix = ObjectPath::from_absolute_path(&root).map_err(io::Error::other).at(&root)?;
        Ok(Self { root, prefix, directories: Directories::default(), file_system: OnceLock::new() })
    }

    /// Shows `visit` each file below a directory, with its path. Other converters delete files meanwhile.
    fn walk(
        &self,
        directory: &str,
        depth: usize,
        visit: &mut impl FnMut(String, &DirEntry) -> io::Result<()>,
    ) -> io::Result<()> {
        for entry in if_present(fs::read_dir(self.root.join(directory)))?.into_iter().flatten() {
            let entry = entry?;
            let kind =
                entry.file_type().and_then(|it| if it.is_symlink() { Ok(facts(&entry)?.file_type()) } else { Ok(it) });
            let (Some(kind), Ok(name)) = (if_present(kind)?, entry.file_name().into_string()) else { continue };
            let path = [directory, &name].join("/");
            if kind.is_file() {
                if_present(visit(path, &entry))?;
            } else if kind.is_dir() && depth < MAX_DEPTH {
                self.walk(&path, depth + 1, visit)?;
            }
        }
        Ok(())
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
        paths.par_iter().with_min_len(FILES_PER_THREAD).map(|path| read(self.root.join(path))).collect()
    }

    fn list(&self, directories: &[String]) -> Result<Vec<Entry>> {
        let list = |directory: &String| {
            let (mut entries, now) = (Vec::new(), SystemTime::now());
            let mut add = |path, entry: &DirEntry| {
                facts(entry).map(|facts| entries.push(Entry { path, bytes: facts.len(), age: age(&facts, now) }))
            };
            self.walk(directory, 1, &mut add).at(&self.root.join(directory)).map(|()| entries)
        };
        let lists: Vec<_> = directories.par_iter().with_max_len(1).map(list).collect::<Result<_>>()?;
        Ok(lists.into_iter().flatten().collect())
    }

    fn paths(&self, directory: &str) -> Result<Vec<String>> {
        let mut paths = Vec::new();
        let mut add = |path, _: &DirEntry| {
            paths.push(path);
            Ok(())
        };
        self.walk(directory, 1, &mut add).at(&self.root.join(directory)).map(|()| paths)
    }

    fn expect(&self, staged: &File) {
        durable::start_writing(staged);
    }

    fn publish(&self, files: &[(&Path, &str)]) -> Result<()> {
        let file_system = self.file_system.get().and_then(Option::as_ref).filter(|_| files.len() > 1);
        let sync_all = || file_system.is_some_and(FileSystem::try_sync);
        if !sync_all() {
            durable::sync_files(files.iter().map(|(staged, _)| *staged))?;
        }
        let targets: Vec<PathBuf> = files.iter().map(|(_, path)| self.root.join(path)).collect();
        for ((staged, _), target) in files.iter().zip(&targets) {
            let (rename, directory) = (|| fs::rename(staged, target), target.parent().unwrap_or(&self.root));
            rename().or_else(|_| self.directories.create(directory).and_then(|()| rename())).at(target)?;
        }
        if sync_all() { Ok(()) } else { self.directories.sync(targets.iter().filter_map(|target| target.parent())) }
    }

    fn delete(&self, paths: &[String]) -> Result<()> {
        let delete = |path: PathBuf| if_present(fs::remove_file(&path)).map(drop).at(&path);
        paths.iter().try_for_each(|path| delete(self.root.join(path)))
    }

    fn staging(&self, owner: &str) -> Result<Staging> {
        let parent = self.root.join(STAGING);
        self.directories.create(&parent).at(&parent)?;
        self.file_system.get_or_init(|| FileSystem::of(&parent));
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
            let is_old = entry.metadata().is_ok_and(|facts| age(&facts, SystemTime::now()) > abandoned_after);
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

/// With a link followed.
fn facts(entry: &DirEntry) -> io::Result<fs::Metadata> {
    entry.metadata().and_then(|it| if it.is_symlink() { fs::metadata(entry.path()) } else { Ok(it) })
}

fn age(facts: &fs::Metadata, now: SystemTime) -> Duration {
    facts.modified().ok().and_then(|time| now.duration_since(time).ok()).unwrap_or_default()
}

/// Turns "no such file" into `None`.
fn if_present<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory) => Ok(None),
        other => other.map(Some),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn files_are_published_with_or_without_a_sync_of_the_file_system() {
        for file_system in [OnceLock::new(), OnceLock::from(None)] {
            let root = tempfile::tempdir().unwrap();
            let store = Local { file_system, ..Local::new(&root.path().join("new/lake")).unwrap() };
            let staging = store.staging("").unwrap();
            let paths = ["a/run=r/x", "b/run=r/y"].map(String::from);
            let staged = ["a", "b"].map(|name| staging.directory.path().join(name));
            staged.iter().zip(&paths).for_each(|(file, path)| fs::write(file, path).unwrap());
            let files = [0, 1].map(|index| (staged[index].as_path(), paths[index].as_str()));

            store.publish(&files).unwrap();
            assert_eq!(store.read(&paths).unwrap(), paths.clone().map(|path| Some(path.into())));
            assert_eq!(store.paths("a").unwrap(), paths[..1]);
            assert!(store.publish(&files).is_err(), "they are no longer staged");
        }
    }
}
