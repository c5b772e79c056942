//! A CSV file with a header, as a tool wrote it or as a spreadsheet saved it again.

mod header;
mod row_start;

use std::io::{self, BufRead, Cursor, Read, Take};
use std::mem;
use std::path::{Path, PathBuf};

use csv::{ByteRecord, ReaderBuilder};
use memchr::{memchr, memchr_iter};

pub(super) use self::header::{Header, no_column};
use self::row_start::RowStart;
use super::text_file;
use crate::diagnostics::Account;

/// What a spreadsheet separates cells with, depending on its language.
const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// The header lies within this many bytes, below any title and notes.
const HEAD_BYTES: u64 = 16 << 10;
/// A longer row has lost its line ends or a quote. One with a Python stack takes some kilobytes.
const MAX_ROW_BYTES: u64 = 16 << 20;
/// Each one takes another pass over the file.
const MAX_STRAY_QUOTES: usize = 32;
const BUFFER_BYTES: usize = 256 << 10;

pub(super) struct CsvFile {
    pub header: Header,
    pub separator: u8,
    path: PathBuf,
    reader: Reader,
    /// Where in the text the reader began.
    origin: u64,
    stray_quotes: usize,
}

type Reader = csv::Reader<Take<Box<dyn Read>>>;

/// One row below the header.
pub(super) struct Record<'a> {
    pub cells: &'a ByteRecord,
    pub is_last: bool,
    path: &'a Path,
    start: u64,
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
        let mut reader = reader(separator, Box::new(Cursor::new(head).chain(text)));
        let header = reader.byte_records().nth(above).transpose().map_err(|cause| unreadable(cause.into()))?;
        let header = Header::new(header.unwrap_or_default());
        Ok(Self { header, separator, path: path.into(), reader, origin: 0, stray_quotes: 0 })
    }

    /// The first row that has anything in it.
    pub fn first(mut self) -> Option<ByteRecord> {
        let mut cells = ByteRecord::new();
        self.advance(&mut cells, &Account::default()).map(|_| cells)
    }

    /// Shows `keep` each row that has anything in it. It says whether the row was of use.
    pub fn read(mut self, account: &Account, mut keep: impl FnMut(&Record) -> bool) {
        let (mut cells, mut next, mut count, mut is_utf8) = (ByteRecord::new(), ByteRecord::new(), 0, true);
        let mut next_start = self.advance(&mut next, account);
        while let Some(start) = next_start {
            mem::swap(&mut cells, &mut next);
            next_start = self.advance(&mut next, account);
            count += 1;
            let record = Record { cells: &cells, is_last: next_start.is_none(), path: &self.path, start };
            if is_utf8 && str::from_utf8(cells.as_slice()).is_err() {
                is_utf8 = false;
                account.damage(format!("line {} is not UTF-8, so names are garbled; save it as UTF-8", record.line()));
            }
            if !keep(&record) {
                account.locate(|| record.line());
            }
        }
        account.read(count + self.stray_quotes, 0);
    }

    /// Reads on to the next row of data, and returns where it starts. Files that were joined repeat their header.
    fn advance(&mut self, cells: &mut ByteRecord, account: &Account) -> Option<u64> {
        let cannot_read = |cause: io::Error| account.damage(format!("cannot be read to its end ({cause})"));
        loop {
            self.reader.get_mut().set_limit(MAX_ROW_BYTES);
            let start = self.origin + self.reader.position().byte();
            if !self.reader.read_byte_record(cells).map_err(|cause| cannot_read(cause.into())).ok()? {
                return None;
            }
            if self.has_swallowed_rows(cells) {
                self.skip_line(start, account).map_err(cannot_read).ok()?;
            } else if self.reader.get_ref().limit() == 0 {
                account.damage("has a row longer than 16 MiB, from which on it is not read");
                return None;
            } else if !cells.as_slice().trim_ascii().is_empty() && !self.header.is_repeated_by(cells) {
                return Some(start);
            }
        }
    }

    /// Whether a cell of several lines has enough separators to make a second row, as only a call stack should.
    fn has_swallowed_rows(&self, cells: &ByteRecord) -> bool {
        let has_lines = |text: &[u8]| memchr(b'\n', text).is_some();
        let has_swallowed = |(cell, name): (&[u8], &String)| {
            let all_cells = cells.len() + memchr_iter(self.separator, cell).count();
            has_lines(cell) && !name.contains("stack") && all_cells + 1 >= 2 * self.header.names.len()
        };
        has_lines(cells.as_slice()) && cells.iter().zip(&self.header.names).any(has_swallowed)
    }

    /// Gives up the first line of a row with a stray quote, and goes back to the line after it.
    fn skip_line(&mut self, start: u64, account: &Account) -> io::Result<()> {
        if self.stray_quotes == MAX_STRAY_QUOTES {
            return Err(io::Error::other(format!("it has more than {MAX_STRAY_QUOTES} stray quotes")));
        }
        let mut row = RowStart::find(&self.path, start)?;
        self.stray_quotes += 1;
        account.lose(1, "with a stray quote");
        account.locate(|| row.line);
        self.origin = row.byte + row.rest.skip_until(b'\n')? as u64;
        self.reader = reader(self.separator, Box::new(row.rest));
        Ok(())
    }
}

fn reader(separator: u8, text: Box<dyn Read>) -> Reader {
    dialect(separator).buffer_capacity(BUFFER_BYTES).from_reader(text.take(MAX_ROW_BYTES))
}

fn dialect(separator: u8) -> ReaderBuilder {
    let mut builder = ReaderBuilder::new();
    builder.delimiter(separator).has_headers(false).flexible(true);
    builder
}

impl Record<'_> {
    /// The line on which it starts. This reads the file again.
    pub fn line(&self) -> u64 {
        RowStart::find(self.path, self.start).map_or(0, |row| row.line)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::diagnostics::Ledger;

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

    fn ids(text: &str) -> (Vec<String>, Option<String>) {
        let (file, ledger, mut ids) = (tempfile::NamedTempFile::new().unwrap(), Ledger::default(), Vec::new());
        std::fs::write(&file, text).unwrap();
        CsvFile::open(file.path(), "id").unwrap().read(&ledger.open("f", 0), |record| {
            ids.push(format!("{}@{}", String::from_utf8_lossy(&record.cells[0]), record.line()));
            true
        });
        (ids, ledger.close().problem)
    }

    #[test]
    fn notes_and_stacks_may_have_several_lines() {
        let text = "id,Note,Call Stack\n0,\"a,\nb\",\n1,,\"f(a,b,c)\ng(a,b,c)\"\n";
        assert_eq!(ids(text), (vec!["0@2".into(), "1@4".into()], None));
    }

    #[test]
    fn a_file_full_of_stray_quotes_is_given_up() {
        let (ids, problem) = ids(&format!("id,a,b\n0,x,y\n{}", "1,\"x\n2,y,z\n".repeat(99)));
        assert_eq!(ids.len(), 1 + MAX_STRAY_QUOTES);
        assert!(problem.unwrap().contains("more than 32 stray quotes"));
    }

    proptest! {
        #[test]
        fn a_stray_quote_costs_its_own_row_alone(
            mut rows in prop::collection::vec(prop::array::uniform3(prop::sample::select(&["x", "", "\"\"\"2,3\"\"\""][..])), 3..8),
            (row, column) in (0..2usize, 0..3usize),
            end in prop::sample::select(&["\n", "\r\n", "\n\n"][..]),
        ) {
            rows[row] = ["x"; 3];
            rows[row][column] = "\"x";
            let lines = rows.iter().enumerate().map(|(id, cells)| format!("{id},{}{end}", cells.join(",")));
            let (ids, problem) = ids(&format!("id,a,b,c{end}{}", String::from_iter(lines)));
            let line = |id: usize| 1 + (id + 1) * end.matches('\n').count();
            let others = (0..rows.len()).filter(|&id| id != row).map(|id| format!("{id}@{}", line(id)));
            prop_assert_eq!(ids, Vec::from_iter(others));
            prop_assert_eq!(problem, Some(format!("f: 1 record with a stray quote, starting at line {}", line(row))));
        }
    }
}
