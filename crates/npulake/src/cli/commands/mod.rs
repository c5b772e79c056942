//! One module per subcommand: its arguments, and what it prints.

pub mod analyze;
pub mod compact;
pub mod completions;
pub mod convert;
pub mod diff;
pub mod export;
pub mod remove;
pub mod report;
pub mod sql;
pub mod tables;

use std::process::ExitCode;

/// How a command that ran to its end went.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Exit {
    Success = 0,
    /// Some capture is partial or failed.
    Incomplete = 3,
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}
