//! Durable changes to a local file system.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::Result;
use crate::error::At;

/// Writes a new file and waits until it is on disk.
pub(crate) fn write_synced(path: &Path, bytes: &[u8]) -> Result<()> {
    let mut file = File::create(path).at(path)?;
    file.write_all(bytes).and_then(|()| file.sync_all()).at(path)
}

/// Moves a synced file into place, in one step that survives a power cut.
pub(crate) fn publish(staged: &Path, target: &Path) -> Result<()> {
    let directory = target.parent().unwrap_or(target);
    create_directory(directory).at(directory)?;
    fs::rename(staged, target).at(target)?;
    sync_directory(directory).at(directory)
}

fn create_directory(directory: &Path) -> io::Result<()> {
    let Some(parent) = directory.parent().filter(|_| !directory.is_dir()) else { return Ok(()) };
    create_directory(parent)?;
    fs::create_dir_all(directory)?;
    sync_directory(parent)
}

fn sync_directory(directory: &Path) -> io::Result<()> {
    File::open(directory)?.sync_all()
}

/// Turns "no such file" into `None`.
pub(crate) fn if_present<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

/// A directory's entries; none if it does not exist.
pub(crate) fn list(directory: &Path) -> Result<Vec<PathBuf>> {
    let entries = if_present(fs::read_dir(directory)).at(directory)?;
    entries.into_iter().flatten().map(|entry| Ok(entry.at(directory)?.path())).collect()
}
