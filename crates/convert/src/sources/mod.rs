//! The forms in which a capture can come, and the registry of them.

mod analysis;
mod archive;
mod csv_file;
mod database;
mod exported;
mod framework;
mod ge_log;
mod groups;
mod log_file;
mod memscope;
mod monitor;
pub(crate) mod raw;
mod refused;
mod sqlite;
mod text_export;
mod text_file;
mod times;

use std::ffi::OsString;
use std::fmt::Debug;
use std::fs::{self, DirEntry, Metadata};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use crate::about::About;
use crate::activity::Activity;
use crate::folder::{Folder, name_of};
use crate::output::Output;

/// Every kind of input, the richest first. A source adds only what those before it left empty.
pub(crate) const FINDERS: &[Finder] = &[
    raw::FINDER,
    framework::FINDER,
    database::FINDER,
    text_export::FINDER,
    analysis::FINDER,
    memscope::FINDER,
    ge_log::FINDER,
    monitor::FINDER,
    archive::FINDER,
];

/// Recognises one kind of input.
pub(crate) struct Finder {
    /// For the message when nothing is found.
    pub looks_for: &'static str,
    /// Is shown each directory, and each file that was named as an input.
    pub find: fn(&Folder) -> Vec<Found>,
}

pub(crate) struct Found {
    /// The capture's own path. Sources with one home are forms of one capture.
    pub home: PathBuf,
    pub source: Box<dyn Source>,
}

/// One form of one capture.
pub(crate) trait Source: Debug + Send + Sync {
    /// Its name in `captures.sources`.
    fn kind(&self) -> &'static str;

    /// Its metadata.
    fn about(&self) -> About;

    /// At least as much of that as makes its id. Every rerun asks this of every capture, so it must be quick.
    fn identity(&self) -> About {
        self.about()
    }

    /// The files that it reads, in a stable order.
    fn files(&self) -> Vec<PathBuf>;

    /// The most memory that a conversion has been measured to take, in percent of the files' size.
    fn memory_percent(&self) -> u64 {
        150
    }

    /// Folders that hold nothing but its own files, and so need no search.
    fn own_folders(&self) -> Vec<PathBuf> {
        Vec::new()
    }

    /// What tells whether those files have changed.
    fn stamps(&self) -> Vec<Stamp> {
        self.files().iter().map(|file| Stamp::of(file)).collect()
    }

    /// Whether it can add anything to what the richer sources have read.
    fn is_needed(&self, _: &Profile) -> bool {
        true
    }

    /// Reads all that is sound. Fails, with the reason, only if nothing can be read.
    fn read(&self, profile: &mut Profile, out: &Output) -> Result<(), String>;
}

/// A file's name, size and time.
#[derive(Debug, Clone, Hash)]
pub(crate) struct Stamp {
    name: String,
    pub bytes: u64,
    modified: Option<SystemTime>,
}

impl Stamp {
    fn of(file: &Path) -> Self {
        Self::new(name_of(file).into(), fs::metadata(file).ok())
    }

    fn of_entry(name: OsString, entry: &DirEntry) -> Self {
        let facts = entry.metadata().and_then(|it| if it.is_symlink() { fs::metadata(entry.path()) } else { Ok(it) });
        Self::new(name.into_string().unwrap_or_default(), facts.ok())
    }

    fn new(name: String, facts: Option<Metadata>) -> Self {
        let modified = facts.as_ref().and_then(|facts| facts.modified().ok());
        Self { name, bytes: facts.map_or(0, |facts| facts.len()), modified }
    }
}

/// All that the sources have read, for the stages to write.
pub(crate) struct Profile {
    pub about: About,
    pub activity: Activity,
    /// The raw streams, if the capture has them.
    pub recording: Option<raw::Recording>,
    /// Keeps the files of a capture from an archive on disk, for the stages that read them.
    pub unpacked: Option<archive::Lease>,
}

impl Profile {
    pub fn new(about: About) -> Self {
        Self { about, activity: Activity::default(), recording: None, unpacked: None }
    }
}
