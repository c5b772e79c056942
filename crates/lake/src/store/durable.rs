//! Makes local files and names survive a power cut, with few waits for the disk.

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use parking_lot::Mutex;

use crate::Result;
use crate::error::At;

/// Syncs directories for several threads at once. All captures publish into the same few, so those
/// that arrive during one round share the next.
#[derive(Debug, Default)]
pub(super) struct Directories {
    changed: Mutex<BTreeSet<PathBuf>>,
    round: Mutex<()>,
}

impl Directories {
    /// Makes a directory and those above it. They become durable with its next [`sync`](Self::sync).
    pub fn create(&self, directory: &Path) -> io::Result<()> {
        if directory.is_dir() {
            return Ok(());
        }
        // Whoever finds the directory must also find it listed.
        let _round = self.round.lock();
        let missing = directory.ancestors().take_while(|it| !it.is_dir());
        self.changed.lock().extend(missing.filter_map(Path::parent).map(PathBuf::from));
        fs::create_dir_all(directory)
    }

    /// Returns when all earlier changes to these directories are durable.
    pub fn sync<'a>(&self, directories: impl Iterator<Item = &'a Path>) -> Result<()> {
        let ours: Vec<&Path> = directories.collect();
        self.changed.lock().extend(ours.iter().map(PathBuf::from));
        let _round = self.round.lock();
        // One that is no longer listed was synced by another thread, after we had listed it.
        for directory in ours.into_iter().flat_map(Path::ancestors) {
            if self.changed.lock().remove(directory) {
                match sync(directory) {
                    // The one above a lake may let us write, but not read.
                    Err(error) if error.kind() == io::ErrorKind::PermissionDenied => {}
                    synced => synced.inspect_err(|_| _ = self.changed.lock().insert(directory.into())).at(directory)?,
                }
            }
        }
        Ok(())
    }
}

/// Syncs files. All are under way before the first is waited for.
pub(super) fn sync_files<'a>(paths: impl Iterator<Item = &'a Path> + Clone) -> Result<()> {
    paths.clone().flat_map(File::open).for_each(|file| start_writing(&file));
    paths.into_iter().try_for_each(|path| sync(path).at(path))
}

fn sync(path: &Path) -> io::Result<()> {
    File::open(path)?.sync_all()
}

/// Starts writing a file to the disk, so that a later [`sync`] finds little to wait for.
#[allow(unsafe_code, unused_variables)]
pub(super) fn start_writing(file: &File) {
    // SAFETY: the call takes no pointer, and the descriptor is open. It is a hint, which may fail.
    #[cfg(target_os = "linux")]
    unsafe {
        libc::sync_file_range(std::os::fd::AsRawFd::as_raw_fd(file), 0, 0, libc::SYNC_FILE_RANGE_WRITE);
    }
}
