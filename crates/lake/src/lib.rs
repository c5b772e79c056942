//! Writes, commits and lists the Parquet files of a lake, on a file system or in S3.
//!
//! ```text
//! LAKE/<table>/run=<run>/<capture_id>-<generation>.parquet
//! LAKE/_npulake/version
//! LAKE/_npulake/commits/<run>/<capture_id>.json
//! LAKE/_npulake/rosters/<run>/<checksum>
//! LAKE/_npulake/staging/
//! ```
//!
//! Files are immutable. A capture exists once its commit record does, and readers open only the
//! files that records list, so they see each capture wholly or not at all.

mod checked_file;
mod checksums;
mod commit;
mod compact;
mod encode;
mod error;
mod inventory;
mod lake;
mod read;
mod roster;
mod run_name;
mod spool;
mod store;
mod transaction;

pub use checked_file::CheckedFile;
pub use commit::{CaptureKey, Commit, Origin, SharedFile, TableFile};
pub use error::{Error, Result};
pub use inventory::Inventory;
pub use lake::{FORMAT_VERSION, Lake};
pub use run_name::RunName;
pub use store::{bucket, without_credentials};
pub use transaction::Transaction;
