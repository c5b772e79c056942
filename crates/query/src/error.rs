//! What can go wrong with a query.

use datafusion::error::DataFusionError;
use datafusion::parquet::errors::ParquetError;

/// The result of a query.
pub type Result<T> = std::result::Result<T, Error>;

/// Why a query failed.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)] // The messages say it.
pub enum Error {
    #[error(transparent)]
    Lake(#[from] npulake_lake::Error),
    #[error("{}", describe(.0))]
    Sql(DataFusionError),
    #[error("there is no {kind} named {name:?}{}", closest.as_ref().map(|it| format!("; did you mean {it}?")).unwrap_or_default())]
    Unknown { kind: &'static str, name: String, closest: Option<String> },
    #[error("the parameter {name} cannot be {value:?}: it takes a value like {default}")]
    BadParameter { name: String, value: String, default: String },
}

impl From<DataFusionError> for Error {
    fn from(error: DataFusionError) -> Self {
        Self::Sql(error)
    }
}

fn describe(error: &DataFusionError) -> String {
    let message = match error.find_root() {
        DataFusionError::External(cause) => cause.to_string(),
        DataFusionError::ParquetError(error) if let ParquetError::External(cause) = &**error => cause.to_string(),
        DataFusionError::ResourcesExhausted(_) => "the query needs more memory than its limit allows".into(),
        other => other.strip_backtrace(),
    };
    npulake_lake::without_credentials(&message)
}

/// The error for a name that is not among the `known` ones, with the closest if it looks like a typo.
pub fn suggest(kind: &'static str, name: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> Error {
    const MIN_SIMILARITY: f64 = 0.8;
    let scored = known.into_iter().map(|it| (strsim::jaro_winkler(&name.to_lowercase(), it.as_ref()), it));
    let closest = scored.filter(|(score, _)| *score >= MIN_SIMILARITY).max_by(|a, b| a.0.total_cmp(&b.0));
    Error::Unknown { kind, name: name.into(), closest: closest.map(|(_, it)| it.as_ref().into()) }
}
