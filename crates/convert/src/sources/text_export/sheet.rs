//! An exported CSV file's cells by column name, and what a spreadsheet may have done to their numbers.

use std::borrow::Cow;
use std::cell::Cell;

use csv::ByteRecord;
use npulake_format::exported::{parse_micros, rounding_of};

use super::files::File;
use crate::diagnostics::Account;
use crate::output::Output;
use crate::sources::csv_file::{CsvFile, Header, no_column};
use crate::sources::exported::is_known;

/// With fewer rows, times could look rounded by chance.
const ROWS_TO_JUDGE: usize = 6;
/// Times that are coarser than this no longer order anything.
const MAX_ROUNDING_NS: i64 = 100_000;
/// From here on, a spreadsheet saves a whole number as six digits and an exponent.
const MIN_SHORTENED: f64 = 1e11;
/// How much of a cell a message shows.
const SHOWN_CHARS: usize = 40;

pub(super) struct Sheet<'a> {
    pub account: Account,
    file: &'a File,
    csv: CsvFile,
    time: Column,
}

/// A column that a file may lack.
#[derive(Debug, Clone, Copy)]
pub(super) struct Column(pub Option<usize>);

pub(super) struct Row<'a> {
    cells: &'a ByteRecord,
    /// Each column's decimal mark, once it has shown one. Empty if commas separate the cells: the
    /// languages that write `2,5` use another separator.
    marks: &'a [Cell<Option<u8>>],
    /// A cell whose number cannot be read, and why.
    flaw: Cell<Option<(usize, &'static str)>>,
    /// The value of the sheet's time column.
    pub time_ns: Option<i64>,
}

impl<'a> Sheet<'a> {
    /// Opens a file whose header is the row with a `time` column. Columns are given as their possible
    /// names, joined by `|`.
    pub fn open(file: &'a File, time: &str, out: &Output) -> Option<Self> {
        let account = file.account(out);
        let csv = CsvFile::open(&file.path, time).map_err(|why| account.damage(why)).ok()?;
        Some(Self { account, file, time: Column(csv.header.position(time)), csv })
    }

    /// The first row's cell in a column, without accounting for the file.
    pub fn first_cell(file: &File, column: &str) -> Option<String> {
        let csv = CsvFile::open(&file.path, column).ok()?;
        let position = csv.header.position(column)?;
        Some(String::from_utf8_lossy(csv.first()?.get(position)?.trim_ascii()).into())
    }

    pub fn header(&self) -> &Header {
        &self.csv.header
    }

    pub fn columns<const N: usize>(&self, names: [&str; N]) -> [Column; N] {
        names.map(|names| Column(self.header().position(names)))
    }

    /// A column that every version of the vendor's file has, and without which data is lost.
    pub fn needed(&self, names: &str) -> Column {
        let [column] = self.columns([names]);
        if column.0.is_none() {
            self.account.damage(no_column(names));
        }
        column
    }

    /// What `item` makes of each row; nothing if the times were rounded beyond use.
    pub fn collect<T>(self, mut item: impl FnMut(&Row, &Account) -> Option<T>) -> Vec<T> {
        let Self { account, file, csv, time } = self;
        let header = csv.header.clone();
        let marks = vec![Cell::new(None); if csv.separator == b',' { 0 } else { header.names.len() }];
        let (mut items, mut is_flawless) = (Vec::new(), true);
        // The finest rounding of any time; `None` once one of them is not rounded.
        let (mut rounding, mut times) = (Some(i64::MAX), 0);
        csv.read(&account, |record| {
            if record.is_last && record.cells.len() < header.names.len() {
                account.lose(1, "cut short at the end of the file");
                return false;
            }
            let mut row = Row { cells: record.cells, marks: &marks, flaw: Cell::new(None), time_ns: None };
            row.time_ns = row.nanoseconds(time);
            if let Some((time_ns, cell)) = row.time_ns.zip(row.bytes(time)) {
                rounding = rounding.and_then(|finest| Some(finest.min(rounding_of(cell, time_ns)?)));
                times += 1;
            }
            let made = item(&row, &account);
            if let Some((column, why)) = row.flaw.get().filter(|_| is_flawless) {
                let cell: String =
                    row.text(Column(Some(column))).unwrap_or_default().chars().take(SHOWN_CHARS).collect();
                account.damage(format!("line {} has `{cell}` under `{}`, {why}", record.line(), header.title(column)));
                is_flawless = false;
            }
            made.map(|made| items.push(made)).is_some()
        });

        match rounding.filter(|&ns| times >= ROWS_TO_JUDGE || times > 0 && ns > MAX_ROUNDING_NS * 1000) {
            Some(ns) if ns > MAX_ROUNDING_NS => {
                let reason =
                    format!("whose timestamps a spreadsheet rounded to {} us; use the original file", ns / 1000);
                account.lose(items.len(), reason);
                return Vec::new();
            }
            Some(ns) => account.damage(format!(
                "its timestamps were rounded to {} us, as by a spreadsheet, so gaps and overlaps are inexact",
                ns / 1000
            )),
            None => {}
        }
        file.mark_sound();
        items
    }
}

impl<'a> Row<'a> {
    /// A cell, unless it is empty or `N/A`.
    #[inline]
    pub fn bytes(&self, column: Column) -> Option<&'a [u8]> {
        Some(self.cells.get(column.0?)?.trim_ascii()).filter(|cell| is_known(cell))
    }

    pub fn text(&self, column: Column) -> Option<Cow<'a, str>> {
        self.bytes(column).map(String::from_utf8_lossy)
    }

    #[inline]
    pub fn real(&self, column: Column) -> Option<f64> {
        let parse = |cell: &[u8]| match cell {
            b"0" | b"0.0" => Some(0.0),
            _ => str::from_utf8(cell).ok()?.parse().ok(),
        };
        self.number(column, parse).filter(|real: &f64| real.is_finite())
    }

    /// A whole number, which pandas may have saved as `7.0`.
    pub fn integer(&self, column: Column) -> Option<i64> {
        let cell = self.bytes(column)?;
        str::from_utf8(cell).ok()?.parse().ok().or_else(|| match self.real(column)? {
            real if real.fract() != 0.0 => self.refuse(column, "which is no whole number"),
            MIN_SHORTENED.. if cell.contains(&b'E') => self.refuse(column, "of which a spreadsheet has dropped digits"),
            real => Some(real as i64),
        })
    }

    /// A cell in microseconds.
    pub fn nanoseconds(&self, column: Column) -> Option<i64> {
        self.number(column, parse_micros)
    }

    #[inline]
    fn number<T>(&self, column: Column, parse: impl Fn(&[u8]) -> Option<T>) -> Option<T> {
        let mut cell = Cow::from(self.bytes(column)?);
        if let Some(seen) = self.marks.get(column.0?)
            && let Some(at) = cell.iter().rposition(|byte| b".,".contains(byte))
        {
            if seen.get().is_some_and(|mark| mark != cell[at]) {
                return self.refuse(column, "whose numbers mix `.` and `,`; save it without thousands separators");
            }
            seen.set(Some(cell[at]));
            cell.to_mut()[at] = b'.';
        }
        parse(&cell).or_else(|| match String::from_utf8_lossy(&cell) {
            text if text.starts_with('#') => self.refuse(column, "which is a spreadsheet's error"),
            text if text.contains(char::is_numeric) => {
                self.refuse(column, "which is no plain number; save it without thousands separators or units")
            }
            // Each tool has its own word for "unknown".
            _ => None,
        })
    }

    #[cold]
    fn refuse<T>(&self, column: Column, why: &'static str) -> Option<T> {
        self.flaw.set(self.flaw.get().or(Some((column.0?, why))));
        None
    }
}
