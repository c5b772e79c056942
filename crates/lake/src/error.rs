//! What can go wrong with a lake.

use std::io;
use std::path::{Path, PathBuf};

/// The result of an operation on a lake.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a lake could not be opened, read or written.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)] // The messages say it.
pub enum Error {
    #[error("{location} is not a lake: it has no _npulake/version. `npulake convert INPUT -o LAKE` makes one")]
    NotALake { location: String },
    #[error(
        "{location} has lake format {found}, and this npulake reads format {}: upgrade npulake",
        crate::FORMAT_VERSION
    )]
    UnknownFormat { location: String, found: String },
    #[error("{location} already holds captures; compact into a new lake")]
    NotEmpty { location: String },
    #[error("{location} is damaged. `npulake convert` into this lake writes it again")]
    DamagedVersion { location: String },
    #[error("the commit record {location} is damaged ({cause}): convert that capture again")]
    DamagedCommit { location: String, cause: String },
    #[error("the commit record {location} is missing: convert that capture again, or `npulake remove` its run")]
    MissingCommit { location: String },
    #[error("{location} is damaged: it is not what was written. Convert that capture again, with --force")]
    AlteredFile { location: String },
    #[error("{location} is missing or damaged. This lake is a compacted copy: compact the original again")]
    DamagedCompaction { location: String },
    #[error("its rows lie in compacted files; convert it into the original lake, and compact that again")]
    Compacted,
    #[error(
        "{location} is missing or damaged. If a conversion has just replaced it, try again; else convert that capture again"
    )]
    DamagedFile { location: String },
    #[error(
        "{name:?} cannot name a run: start with a letter, and use at most 100 ASCII letters, digits, `_`, `-` and `.`"
    )]
    BadRunName { name: String },
    #[error(
        "a lake's URL has the form s3://BUCKET/PREFIX; credentials go in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY"
    )]
    BadUrl,
    #[error("{location}: {cause}")]
    Remote { location: String, cause: String },
    #[error("{path}: {cause}")]
    Io { path: PathBuf, cause: io::Error },
}

/// Names the file in an I/O error.
pub(crate) trait At<T> {
    fn at(self, path: &Path) -> Result<T>;
}

impl<T, E: Into<io::Error>> At<T> for std::result::Result<T, E> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::Io { path: path.to_owned(), cause: cause.into() })
    }
}
