//! What can go wrong with a lake.

use std::io;
use std::path::{Path, PathBuf};

/// The result of an operation on a lake.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a lake could not be opened, read or written.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)] // The messages say it.
pub enum Error {
    #[error("{path} is not a lake: it has no _npulake/version. `npulake convert INPUT -o LAKE` makes one")]
    NotALake { path: PathBuf },
    #[error("{path} has lake format {found}, and this npulake reads format {}: upgrade npulake", crate::FORMAT_VERSION)]
    UnknownFormat { path: PathBuf, found: String },
    #[error("the commit record {path} is damaged ({cause}): convert that capture again")]
    DamagedCommit { path: PathBuf, cause: serde_json::Error },
    #[error(
        "{name:?} cannot name a run: start with a letter, and use at most 100 ASCII letters, digits, `_`, `-` and `.`"
    )]
    BadRunName { name: String },
    #[error("{path}: {cause}")]
    Io { path: PathBuf, cause: io::Error },
}

/// Names the file in an I/O error.
pub(crate) trait At<T> {
    fn at(self, path: &Path) -> Result<T>;
}

impl<T> At<T> for io::Result<T> {
    fn at(self, path: &Path) -> Result<T> {
        self.map_err(|cause| Error::Io { path: path.to_owned(), cause })
    }
}
