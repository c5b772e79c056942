//! One directory for all of this process's temporary files, so that Ctrl-C can leave none behind.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::{fs, process};

use tempfile::TempDir;

/// What a shell reports for a process that Ctrl-C ended.
const INTERRUPTED: i32 = 130;

static EXITS_ON_INTERRUPT: AtomicBool = AtomicBool::new(true);

/// Temporary files go below the result while it lives. Without it, they go where they would have.
pub fn directory() -> Option<TempDir> {
    let directory = tempfile::Builder::new().prefix("npulake-").tempdir().ok()?;
    tempfile::env::override_temp_dir(directory.path()).ok().map(|_| directory)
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
