//! The record that makes a capture part of a lake.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::RunName;

/// The values of a capture's key columns.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct CaptureKey {
    /// The run.
    pub run_name: RunName,
    /// The rank. It is no part of the identity, but queries prune by it.
    pub rank_id: Option<i32>,
    /// The capture within the run: a plain file name.
    pub capture_id: String,
}

/// One generation of one capture.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Commit {
    /// Whose files these are.
    #[serde(flatten)]
    pub key: CaptureKey,
    /// What they were made from.
    #[serde(flatten)]
    pub origin: Origin,
    /// The file of each table that has rows.
    pub tables: BTreeMap<String, TableFile>,
}

/// What a later conversion needs to know about an earlier one.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin {
    /// A hash of the input, the options and the converter's version.
    pub generation: String,
    /// The size of the input, by which a capture that has shrunk is noticed.
    pub input_bytes: u64,
    /// What the conversion lost, if anything.
    pub problem: Option<String>,
    /// Whether it lost everything.
    pub is_failed: bool,
}

/// The size of one file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct TableFile {
    /// Its rows.
    pub rows: u64,
    /// Its bytes.
    pub bytes: u64,
}

impl Commit {
    /// Where a table's file lies, relative to the lake.
    pub fn path(&self, table: &str) -> String {
        let CaptureKey { run_name, capture_id, .. } = &self.key;
        format!("{table}/run={run_name}/{capture_id}-{}.parquet", self.origin.generation)
    }
}
