//! The header of a CSV file, however its names were respelled.

use csv::ByteRecord;
use itertools::Itertools;

/// The names of the columns.
#[derive(Clone)]
pub(crate) struct Header {
    /// In lower case, with `_` between words.
    pub names: Vec<String>,
    as_written: ByteRecord,
}

/// Says that a column is missing.
pub(crate) fn no_column(names: &str) -> String {
    format!("has no column `{}`", names.replace('|', "` or `"))
}

impl Header {
    pub(super) fn new(as_written: ByteRecord) -> Self {
        Self { names: as_written.iter().map(|cell| plain(&String::from_utf8_lossy(cell))).collect(), as_written }
    }

    /// Where a column is. It is given as its possible names, joined by `|`.
    pub fn position(&self, names: &str) -> Option<usize> {
        // `FuncInfo` may have become `Func Info`.
        let letters = |name: &str| name.replace('_', "");
        let find = |name: String| self.names.iter().position(|own| letters(own) == name);
        names.split('|').map(|name| letters(&plain(name))).find_map(find)
    }

    /// A column's name as the file has it.
    pub fn title(&self, column: usize) -> String {
        String::from_utf8_lossy(self.as_written.get(column).unwrap_or_default()).trim().into()
    }

    pub(super) fn is_repeated_by(&self, cells: &ByteRecord) -> bool {
        cells.as_slice().ends_with(self.as_written.as_slice())
    }
}

/// One spelling for all the ways to type a name. A Chinese keyboard gives wide brackets.
fn plain(name: &str) -> String {
    let name = name.to_lowercase().replace('（', "(").replace('）', ")");
    let mut words = name.split(|it: char| it.is_whitespace() || it == '_').filter(|word| !word.is_empty());
    words.join("_").replace("_(", "(")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_column_is_found_however_its_words_are_parted() {
        let header = Header::new(ByteRecord::from(vec!["Func Info", "start_time (NS)", "ThreadId"]));
        let found = ["FuncInfo", "StartTime(ns)", "Thread Id", "Func"].map(|name| header.position(name));
        assert_eq!(found, [Some(0), Some(1), Some(2), None]);
    }
}
