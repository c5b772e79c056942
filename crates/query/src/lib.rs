//! SQL over a lake: a DataFusion session with the lake's tables, the views in `queries/`, and
//! npulake's functions.
//!
//! ```
//! # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let directory = tempfile::tempdir()?;
//! # let lake = npulake_lake::Lake::create(directory.path())?;
//! let session = npulake_query::Session::open(&lake)?;
//! let slowest = session.sql("SELECT name FROM kernels ORDER BY duration_ns DESC LIMIT 5").await?;
//! assert_eq!(slowest.count().await?, 0);
//! # Ok(()) }
//! ```

mod catalog;
mod checked_reads;
mod dependencies;
mod error;
mod functions;
mod lake_table;
mod memory;
mod parameters;
mod session;
mod small_files;

pub use datafusion;
pub use error::{Error, Result, suggest};
pub use functions::readable;
pub use session::Session;
pub use small_files::RemotePlans;
