//! Writes files from a lake: query results, and the vendor's formats.
//!
//! The vendor's files are SQL queries in `sql/`, so exports read the same views as users do.

mod cells;
mod csv;
mod error;
pub mod memscope;
pub mod msprof;
mod pipeline;
mod results;

pub use error::{Error, Result};
pub use results::{Format, save, write};
