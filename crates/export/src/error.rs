//! What can go wrong with an export.

use std::io;
use std::path::{Path, PathBuf};

use datafusion::arrow::error::ArrowError;
use datafusion::error::DataFusionError;
use datafusion::parquet::errors::ParquetError;

/// The result of an export.
pub type Result<T> = std::result::Result<T, Error>;

/// Why an export failed.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)] // The messages say it.
pub enum Error {
    #[error(transparent)]
    Query(#[from] npulake_query::Error),
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("cannot write {path}: {cause}")]
    File { path: PathBuf, cause: io::Error },
    #[error("this engine cannot be given a location with {character:?} in it; name a link to the lake with --location")]
    UnquotableLocation { character: char },
    #[error("the location holds a password, which belongs in the engine's own settings")]
    PasswordInLocation,
}

impl Error {
    /// Names the file in an I/O error.
    pub(crate) fn at(self, path: &Path) -> Self {
        match self {
            Self::Io(cause) => Self::File { path: path.into(), cause },
            other => other,
        }
    }
}

impl From<DataFusionError> for Error {
    fn from(error: DataFusionError) -> Self {
        Self::Query(error.into())
    }
}

impl From<ArrowError> for Error {
    fn from(error: ArrowError) -> Self {
        DataFusionError::from(error).into()
    }
}

impl From<ParquetError> for Error {
    fn from(error: ParquetError) -> Self {
        Self::Io(error.into())
    }
}
