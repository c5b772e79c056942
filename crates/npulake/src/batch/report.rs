//! What became of one capture.

use std::path::PathBuf;

use npulake_convert::Status;
use npulake_lake::{CaptureKey, Commit};
use npulake_schemas::Table;

/// What became of one capture.
#[derive(Debug, Clone)]
pub struct Report {
    /// Its run, id and rank.
    pub key: CaptureKey,
    /// Where it lies.
    pub path: PathBuf,
    /// Its size.
    pub input_bytes: u64,
    /// What was done to the lake.
    pub action: Action,
    /// How much of it the lake has.
    pub status: Status,
    /// What is lost, in one line.
    pub problem: Option<String>,
    /// Its streams that have no decoder.
    pub not_decoded: Vec<String>,
    /// The rows that the lake has of it, by table.
    pub rows: Vec<(&'static str, u64)>,
    /// The size of its files in the lake.
    pub lake_bytes: u64,
}

/// What a batch did with a capture.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action {
    /// It committed a new generation.
    Converted,
    /// The lake was up to date.
    Unchanged,
    /// It left the lake as it was, for the reason in [`Report::problem`].
    Refused,
}

impl Action {
    /// Its name in a summary.
    pub fn name(self) -> &'static str {
        match self {
            Self::Converted => "converted",
            Self::Unchanged => "unchanged",
            Self::Refused => "refused",
        }
    }
}

impl Report {
    pub(super) fn new(key: CaptureKey, path: PathBuf, input_bytes: u64) -> Self {
        let (action, status) = (Action::Refused, Status::Failed);
        Self {
            key,
            path,
            input_bytes,
            action,
            status,
            problem: None,
            not_decoded: Vec::new(),
            rows: Vec::new(),
            lake_bytes: 0,
        }
    }

    pub(super) fn refused(self, problem: String) -> Self {
        Self { problem: Some(problem), ..self }
    }

    pub(super) fn of(self, action: Action, commit: &Commit) -> Self {
        let status = match &commit.origin.problem {
            _ if commit.origin.is_failed => Status::Failed,
            Some(_) => Status::Partial,
            None => Status::Complete,
        };
        Self {
            action,
            status,
            problem: commit.origin.problem.clone(),
            rows: commit
                .tables
                .iter()
                .filter_map(|(table, file)| Some((Table::named(table)?.name, file.rows)))
                .collect(),
            lake_bytes: commit.tables.values().map(|file| file.bytes).sum(),
            ..self
        }
    }
}
