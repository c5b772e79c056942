//! A CSV file with a header, as a tool wrote it or as a spreadsheet saved it again.

use std::io::{self, BufReader, Cursor, Read, Take};
use std::mem;
use std::path::{Path, PathBuf};

use csv::{ByteRecord, ReaderBuilder};
use itertools::Itertools;

use super::text_file;
use crate::diagnostics::Account;

/// What a spreadsheet separates cells with, depending on its language.
const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// The header lies within this many bytes, below any title and notes.
const HEAD_BYTES: u64 = 16 << 10;
/// A longer row has lost its line ends or a quote. One with a Python stack takes some kilobytes.
const MAX_ROW_BYTES: u64 = 16 << 20;
const BUFFER_BYTES: usize = 256 << 10;

pub(super) struct CsvFile {
    pub header: Header,
    pub separator: u8,
    path: PathBuf,
    reader: csv::Reader<Take<Box<dyn Read>>>,
}

/// The names of the columns.
#[derive(Clone)]
pub(super) struct Header {
    /// In lower case, with `_` between words.
    pub names: Vec<String>,
    as_written: ByteRecord,
}

/// One row below the header.
pub(super) struct Record<'a> {
    pub cells: &'a ByteRecord,
    pub is_last: bool,
    path: &'a Path,
}

impl CsvFile {
    /// Opens a file whose header is the first row with the column `key`. The error follows the file's name.
    pub fn open(path: &Path, key: &str) -> Result<Self, String> {
        let unreadable = |cause: io::Error| format!("cannot be read ({cause})");
        let (mut text, mut head) = (text_file::open(path).map_err(unreadable)?, Vec::new());
        text.by_ref().take(HEAD_BYTES).read_to_end(&mut head).map_err(unreadable)?;

        let with_separator = |separator| {
            let rows = dialect(separator).from_reader(&head[..]).into_byte_records().map_while(Result::ok);
            let mut rows = rows.map(Header::new).enumerate().filter(|(_, row)| row.names.len() > 1);
            rows.find(|(_, row)| row.position(key).is_some()).map(|(above, _)| (separator, above))
        };
        let Some((separator, above)) = SEPARATORS.into_iter().find_map(with_separator) else {
            return Err(format!("{}; it must be CSV, with its original header", no_column(key)));
        };
        let text: Box<dyn Read> = Box::new(Cursor::new(head).chain(text));
        let mut reader = dialect(separator).buffer_capacity(BUFFER_BYTES).from_reader(text.take(MAX_ROW_BYTES));
        let header = reader.byte_records().nth(above).transpose().map_err(|cause| unreadable(cause.into()))?;
        let header = Header::new(header.unwrap_or_default());
        Ok(Self { header, separator, path: path.into(), reader })
    }

    /// The first row that has anything in it.
    pub fn first(mut self) -> Option<ByteRecord> {
        let mut cells = ByteRecord::new();
        self.advance(&mut cells, &Account::default()).then_some(cells)
    }

    /// Shows `keep` each row that has anything in it. It says whether the row was of use.
    pub fn read(mut self, account: &Account, mut keep: impl FnMut(&Record) -> bool) {
        let (mut cells, mut next, mut count, mut is_utf8) = (ByteRecord::new(), ByteRecord::new(), 0, true);
        let mut has_next = self.advance(&mut next, account);
        while has_next {
            mem::swap(&mut cells, &mut next);
            has_next = self.advance(&mut next, account);
            count += 1;
            let record = Record { cells: &cells, is_last: !has_next, path: &self.path };
            if is_utf8 && str::from_utf8(cells.as_slice()).is_err() {
                is_utf8 = false;
                account.damage(format!("line {} is not UTF-8, so names are garbled; save it as UTF-8", record.line()));
            }
            if !keep(&record) {
                account.locate(|| record.line());
            }
        }
        account.read(count, 0);
    }

    /// Reads on to the next row of data. Files that were joined repeat their header.
    fn advance(&mut self, cells: &mut ByteRecord, account: &Account) -> bool {
        loop {
            self.reader.get_mut().set_limit(MAX_ROW_BYTES);
            match self.reader.read_byte_record(cells) {
                Ok(_) if self.reader.get_ref().limit() == 0 => {
                    account.damage("has a row longer than 16 MiB, from which on it is not read");
                    return false;
                }
                Ok(true) if cells.as_slice().trim_ascii().is_empty() || self.header.is_repeated_by(cells) => {}
                Ok(has_row) => return has_row,
                Err(cause) => {
                    account.damage(format!("cannot be read to its end ({cause})"));
                    return false;
                }
            }
        }
    }
}

fn dialect(separator: u8) -> ReaderBuilder {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true);
    builder
}

/// Says that a column is missing.
pub(super) fn no_column(names: &str) -> String {
    format!("has no column `{}`", names.replace('|', "` or `"))
}

impl Header {
    fn new(as_written: ByteRecord) -> Self {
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

    fn is_repeated_by(&self, cells: &ByteRecord) -> bool {
        cells.as_slice().ends_with(self.as_written.as_slice())
    }
}

/// One spelling for all the ways to type a name. A Chinese keyboard gives wide brackets.
fn plain(name: &str) -> String {
    let name = name.to_lowercase().replace('（', "(").replace('）', ")");
    let mut words = name.split(|it: char| it.is_whitespace() || it == '_').filter(|word| !word.is_empty());
    words.join("_").replace("_(", "(")
}

impl Record<'_> {
    /// The line on which it starts. This reads the file again, since `csv` counts from before any
    /// blank lines, and from the middle of a CRLF.
    pub fn line(&self) -> u64 {
        let Some((position, text)) = self.cells.position().zip(text_file::open(self.path).ok()) else { return 0 };
        let mut text = BufReader::new(text);
        _ = io::copy(&mut text.by_ref().take(position.byte()), &mut io::sink());
        let ends = text.bytes().map_while(Result::ok).take_while(|byte| b"\r\n".contains(byte));
        position.line() + ends.filter(|&byte| byte == b'\n').count() as u64
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_count_as_an_editor_shows_them() {
        for end in ["\n", "\r\n"] {
            let file = tempfile::NamedTempFile::new().unwrap();
            std::fs::write(&file, "Title\n\na;Start  Time (US)\n1;2\n\n;\n\"x\ny\";3\n4;5".replace('\n', end)).unwrap();
            let mut seen = Vec::new();
            CsvFile::open(file.path(), "start_time(us)").unwrap().read(&Account::default(), |record| {
                seen.push((record.line(), record.is_last));
                true
            });
            assert_eq!(seen, [(4, false), (7, false), (9, true)]);
        }
    }

    #[test]
    fn a_column_is_found_however_its_words_are_parted() {
        let header = Header::new(ByteRecord::from(vec!["Func Info", "start_time (NS)", "ThreadId"]));
        let found = ["FuncInfo", "StartTime(ns)", "Thread Id", "Func"].map(|name| header.position(name));
        assert_eq!(found, [Some(0), Some(1), Some(2), None]);
    }
}
