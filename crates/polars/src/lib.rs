//! A lake's tables as Polars `LazyFrame`s, and query results as Polars `DataFrame`s.
//!
//! ```
//! use npulake::{Batch, Lake, Session};
//! use polars::prelude::{col, lit};
//!
//! # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let directory = tempfile::tempdir()?;
//! # let profiles = concat!(env!("CARGO_MANIFEST_DIR"), "/../../tests/cases/training-job/capture");
//! let lake = Lake::create(directory.path())?;
//! Batch::default().run(&npulake::discover(&[profiles])?.captures, &lake, |_| {})?;
//!
//! let of_rank_0 = npulake_polars::scan(&lake, "tasks")?.filter(col("rank_id").eq(lit(0))).collect()?;
//!
//! let result = Session::open(&lake)?.sql("SELECT * FROM tasks WHERE rank_id = 0").await?;
//! assert_eq!(npulake_polars::collect(result).await?.shape(), of_rank_0.shape());
//! # Ok(()) }
//! ```

mod collect;
mod scan;

pub use collect::collect;
pub use polars;
pub use scan::scan;

/// The result of reading into Polars.
pub type Result<T> = std::result::Result<T, Error>;

/// Why reading into Polars failed.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)] // The messages say it.
pub enum Error {
    #[error(transparent)]
    Lake(#[from] npulake_lake::Error),
    #[error(transparent)]
    Query(#[from] npulake_query::Error),
    #[error(transparent)]
    Arrow(#[from] datafusion::arrow::error::ArrowError),
    #[error(transparent)]
    Polars(#[from] polars::error::PolarsError),
    #[error("{location} is not on a file system; query it with SQL, and pass the result to `collect`")]
    NotLocal { location: String },
}
