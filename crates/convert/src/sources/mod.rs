//! The forms in which a capture can come, and the registry of them.

mod archive;
mod database;
mod framework;
mod ge_log;
mod log_file;
mod memscope;
mod monitor;
pub(crate) mod raw;
mod sqlite;
mod text_export;

use std::fmt::Debug;
use std::path::PathBuf;

use crate::about::About;
use crate::activity::Activity;
use crate::discover::Folder;
use crate::output::Output;

/// Every kind of input, the richest first. A source adds only what those before it left empty.
pub(crate) const FINDERS: &[Finder] = &[
    raw::FINDER,
    framework::FINDER,
    database::FINDER,
    text_export::FINDER,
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

    /// Its metadata. This runs for every capture before any is converted, so it must be quick.
    fn about(&self) -> About;

    /// The files that it reads, in a stable order.
    fn files(&self) -> Vec<PathBuf>;

    /// Reads all that is sound. Fails, with the reason, only if nothing can be read.
    fn read(&self, profile: &mut Profile, out: &Output) -> Result<(), String>;
}

/// All that the sources have read, for the stages to write.
pub(crate) struct Profile {
    pub about: About,
    pub activity: Activity,
    /// The raw streams, if the capture has them.
    pub recording: Option<raw::Recording>,
}

impl Profile {
    pub fn new(about: About) -> Self {
        Self { about, activity: Activity::default(), recording: None }
    }
}
