//! Turns Ascend NPU profiles into a lake of Parquet tables, and answers SQL over it.
//!
//! ```
//! use npulake::{Batch, Lake, Session};
//!
//! # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let directory = tempfile::tempdir()?;
//! # let profiles = directory.path().join("profiles");
//! # npulake_synth::Job::default().write(&profiles)?;
//! let lake = Lake::create(directory.path().join("lake"))?;
//! let found = npulake::discover(&[profiles])?;
//! let reports = Batch::default().run(&found.captures, &lake, |_| {})?;
//! assert!(reports.iter().all(|report| report.problem.is_none()));
//!
//! let session = Session::open(&lake)?;
//! session.sql("SELECT rank_id, computing_ns FROM overlap_summary").await?.show().await?;
//! # Ok(()) }
//! ```

mod batch;
#[doc(hidden)]
pub mod cli;

pub use batch::{Action, Batch, BatchError, Report, Shard, ShardError, available_memory};
pub use npulake_convert::{Capture, DiscoverError, Discovery, Options, Status, StepRule, StepRuleError, discover};
pub use npulake_export as export;
pub use npulake_lake::{self as lake, Lake, RunName};
pub use npulake_queries::View;
pub use npulake_query::{self as query, Session};
pub use npulake_schemas as schemas;
