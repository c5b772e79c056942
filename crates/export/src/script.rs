//! The exports' SQL files. Each has header lines of the form `-- key: value`, among them `from`:
//! the tables of which a capture must have one for the file to be run at all.

use include_dir::{Dir, include_dir};
use npulake_lake::Commit;

static SQL: Dir = include_dir!("$CARGO_MANIFEST_DIR/sql");

#[derive(Debug, Clone, Copy)]
pub(crate) struct Script {
    pub name: &'static str,
    pub sql: &'static str,
}

impl Script {
    /// The scripts of a directory that apply to a capture.
    pub fn all_for(directory: &str, capture: &Commit) -> Vec<Self> {
        let files = SQL.get_dir(directory).into_iter().flat_map(Dir::files);
        let scripts = files
            .filter_map(|file| Some(Self { name: file.path().file_stem()?.to_str()?, sql: file.contents_utf8()? }));
        let applies = |script: &Self| {
            script.header("from").unwrap_or_default().split(", ").any(|it| capture.tables.contains_key(it))
        };
        scripts.filter(applies).collect()
    }

    /// Where its events go among those of other scripts.
    pub fn sort_index(&self) -> u32 {
        self.header("sort_index").and_then(|index| index.parse().ok()).unwrap_or(0)
    }

    pub fn header(&self, key: &str) -> Option<&'static str> {
        self.sql
            .lines()
            .map_while(|line| line.strip_prefix("-- "))
            .find_map(|line| line.strip_prefix(key)?.strip_prefix(": "))
    }
}
