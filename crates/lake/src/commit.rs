//! The record that makes a capture part of a lake.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use twox_hash::XxHash64;

use crate::RunName;

pub(crate) const COMMITS: &str = "_npulake/commits";
pub(crate) const EXTENSION: &str = ".parquet";
/// What starts a record's last member.
const SEAL: &str = r#","seal":""#;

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
    /// The last part of their names: the fingerprint, unless that was converted twice in a row.
    pub generation: String,
    /// The generation before, whose files may outlive it if the converter is killed.
    pub replaced: Option<String>,
    /// The file of each table that has rows.
    pub tables: BTreeMap<String, TableFile>,
}

/// What a later conversion needs to know about an earlier one.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Origin {
    /// A hash of the input, the options and the converter's version.
    pub fingerprint: String,
    /// The size of the input, by which a capture that has shrunk is noticed.
    pub input_bytes: u64,
    /// What the conversion lost, if anything.
    pub problem: Option<String>,
    /// Whether it lost everything.
    pub is_failed: bool,
}

/// Where a capture's rows of one table are.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct TableFile {
    /// The capture's rows.
    pub rows: u64,
    /// The file's size.
    pub bytes: u64,
    /// In a compacted lake, the file that holds other captures' rows too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shared: Option<Box<SharedFile>>,
}

/// A file with the rows of several captures of one run.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct SharedFile {
    /// Its name, without the extension.
    pub name: String,
    /// All of its rows.
    pub rows: u64,
}

impl CaptureKey {
    /// A plain name for the capture within its lake.
    pub(crate) fn name(&self) -> String {
        format!("{}={}", self.run_name, self.capture_id)
    }

    pub(crate) fn record_path(&self) -> String {
        format!("{COMMITS}/{}/{}.json", self.run_name, self.capture_id)
    }
}

impl Commit {
    /// Where a table's file lies, relative to the lake.
    pub fn path(&self, table: &str) -> String {
        let own = || format!("{}-{}", self.key.capture_id, self.generation);
        let name = self.tables.get(table).and_then(|file| file.shared.as_ref()).map_or_else(own, |it| it.name.clone());
        table_path(table, &self.key.run_name, &name)
    }

    /// Whether its rows lie in files with other captures'.
    pub fn is_compacted(&self) -> bool {
        self.tables.values().any(|file| file.shared.is_some())
    }

    pub(crate) fn paths(&self) -> Vec<String> {
        self.tables.keys().map(|table| self.path(table)).collect()
    }

    pub(crate) fn to_json(&self) -> serde_json::Result<String> {
        let json = serde_json::to_string(self)?;
        Ok(sealed(json.strip_suffix('}').unwrap_or(&json)))
    }

    /// Reads the record at `path`. Its names become paths, so they must be plain.
    pub(crate) fn parse(path: &str, json: &[u8]) -> Result<Self, String> {
        let json = str::from_utf8(json).map_err(|error| error.to_string())?;
        let commit: Self = serde_json::from_str(json).map_err(|error| error.to_string())?;
        // The records of npulake 0.1 have no seal.
        if json.rsplit_once(SEAL).is_some_and(|(members, _)| sealed(members) != json) {
            return Err("its checksum does not match".into());
        }
        if commit.key.record_path() != path {
            return Err(format!("it holds the record of {}; if it is a stray copy, delete it", commit.key.name()));
        }
        let shared = commit.tables.values().flat_map(|file| &file.shared).map(|it| &it.name);
        let names = [&commit.key.capture_id, &commit.generation].into_iter().chain(commit.tables.keys()).chain(shared);
        let is_plain =
            |name: &str| !name.is_empty() && name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
        let odd = names.into_iter().find(|name| !is_plain(name)).cloned();
        odd.map_or(Ok(commit), |name| Err(format!("{name:?} is no plain name")))
    }
}

/// Closes a JSON object with the checksum of its members.
fn sealed(members: &str) -> String {
    format!("{members}{SEAL}{:016x}\"}}", XxHash64::oneshot(0, members.as_bytes()))
}

pub(crate) fn table_directory(table: &str, run: &RunName) -> String {
    [table, "/run=", run.as_str()].concat()
}

pub(crate) fn table_path(table: &str, run: &RunName, name: &str) -> String {
    [&table_directory(table, run), "/", name, EXTENSION].concat()
}

/// The capture and the generation in a table file's path. A file that someone else put there has none.
pub(crate) fn capture_and_generation(path: &str) -> Option<(&str, &str)> {
    let (_, name) = path.strip_suffix(EXTENSION)?.rsplit_once('/')?;
    name.rsplit_once('-').filter(|(_, it)| it.len() == 16 && u64::from_str_radix(it, 16).is_ok())
}
