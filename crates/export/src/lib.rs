//! Writes files from a lake: query results, the vendor's formats, Perfetto traces, and definitions for other engines.
//!
//! The vendor's files are SQL queries in `sql/`, so exports read the same views as users do.

mod cells;
mod csv;
pub mod ddl;
mod error;
pub mod memscope;
pub mod msprof;
mod pipeline;
mod portable;
mod results;
mod rows;
mod script;
pub mod trace;

pub use error::{Error, Result};
pub use portable::portable;
pub use results::{Format, save, write};
