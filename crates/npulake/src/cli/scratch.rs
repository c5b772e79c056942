//! One directory for all of this process's temporary files, so that none outlast Ctrl-C or a kill.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{env, process};

use tempfile::TempDir;

/// What a shell reports for a process that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

static EXITS_ON_INTERRUPT: AtomicBool = AtomicBool::new(true);

/// Temporary files go below it while it lives.
pub struct Scratch {
    directory: TempDir,
    /// Tells [`clear_abandoned`] that this process is alive.
    _lock: File,
}

impl Scratch {
    /// Without one, temporary files go where they would have.
    pub fn new() -> Option<Self> {
        let directory = tempfile::Builder::new().prefix(&prefix()).tempdir().ok()?;
        let lock = File::open(&directory).ok().filter(|it| it.lock().is_ok())?;
        tempfile::env::override_temp_dir(directory.path()).ok().map(|_| Self { directory, _lock: lock })
    }

    pub fn path(&self) -> &Path {
        self.directory.path()
    }
}

/// Deletes the directories of killed processes, with the archives and uploads that they held.
pub fn clear_abandoned() {
    let (prefix, entries) = (prefix(), fs::read_dir(env::temp_dir()).into_iter().flatten().flatten());
    for entry in entries.filter(|entry| entry.file_name().to_str().is_some_and(|name| name.starts_with(&prefix))) {
        let Some(facts) = entry.metadata().ok().filter(fs::Metadata::is_dir) else { continue };
        // A directory is locked before it is used, so only a new and empty one may be about to be.
        let is_old = facts.modified().is_ok_and(|time| time.elapsed().is_ok_and(|age| age > Duration::from_secs(60)));
        let is_used = fs::read_dir(entry.path()).is_ok_and(|mut files| files.next().is_some());
        if (is_old || is_used) && File::open(entry.path()).is_ok_and(|it| it.try_lock().is_ok()) {
            _ = fs::remove_dir_all(entry.path());
        }
    }
}

/// Machines may share a temporary directory, but not its locks.
fn prefix() -> String {
    format!("npulake@{}@", sysinfo::System::host_name().unwrap_or_default())
}

/// Ends the process at Ctrl-C. A lake needs no care: it survives a kill at any moment.
pub async fn exit_on_interrupt(directory: Option<PathBuf>) {
    if tokio::signal::ctrl_c().await.is_ok() && EXITS_ON_INTERRUPT.load(Ordering::Relaxed) {
        directory.map(fs::remove_dir_all);
        process::exit(INTERRUPTED);
    }
}

/// Leaves Ctrl-C to the caller from now on.
pub fn keep_running_on_interrupt() {
    EXITS_ON_INTERRUPT.store(false, Ordering::Relaxed);
}
