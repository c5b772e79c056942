//! An exported CSV file, read by column name, as the vendor wrote it or as a spreadsheet saved it.

use std::borrow::Cow;
use std::io::Seek;
use std::{array, fs};

use csv::{ByteRecord, ReaderBuilder};
use npulake_format::exported::{parse_micros, rounding_of};

use super::files::File;
use crate::diagnostics::Account;
use crate::output::Output;
use crate::sources::exported::is_known;

/// What a spreadsheet separates cells with, depending on its language.
const SEPARATORS: [u8; 3] = [b',', b';', b'\t'];
/// How many rows may lie above the header, such as a title.
const MAX_ROWS_ABOVE: usize = 8;
/// With fewer rows, times could look rounded by chance.
const ROWS_TO_JUDGE: usize = 6;
/// Times that are coarser than this no longer order anything.
const MAX_ROUNDING_NS: i64 = 100_000;

pub(super) struct Sheet<'a> {
    /// In lower case.
    pub headers: Vec<String>,
    pub account: Account,
    file: &'a File,
    reader: csv::Reader<fs::File>,
    time: Column,
    /// The languages that separate cells with `;` do so because their numbers have a comma.
    has_decimal_commas: bool,
}

/// A column that a file may lack.
#[derive(Debug, Clone, Copy)]
pub(super) struct Column(pub Option<usize>);

pub(super) struct Row<'a> {
    record: &'a ByteRecord,
    account: &'a Account,
    has_decimal_commas: bool,
    /// The value of the sheet's time column.
    pub time_ns: Option<i64>,
}

impl<'a> Sheet<'a> {
    /// Opens a file whose header is the row with a `time` column. Columns are given in lower case,
    /// as their possible names joined by `|`.
    pub fn open(file: &'a File, time: &str, out: &Output) -> Option<Self> {
        let (input, account) = file.open(out)?;
        let sheet = Self::find_header(file, &input, time, account.clone());
        if sheet.is_none() {
            let name = time.split('|').next().unwrap_or(time);
            account.damage(format!("has no column `{name}`; it must be CSV in UTF-8, with the vendor's header"));
        }
        sheet
    }

    /// The first row's cell in a column, without accounting for the file.
    pub fn first_cell(file: &'a File, column: &str) -> Option<String> {
        let mut sheet = Self::find_header(file, &fs::File::open(&file.path).ok()?, column, Account::default())?;
        let record = sheet.reader.byte_records().next()?.ok()?;
        Some(
            Row { record: &record, account: &sheet.account, has_decimal_commas: false, time_ns: None }
                .text(sheet.time)?
                .into_owned(),
        )
    }

    fn find_header(file: &'a File, input: &fs::File, time: &str, account: Account) -> Option<Self> {
        SEPARATORS.into_iter().find_map(|separator| {
            let mut input = input.try_clone().ok()?;
            input.rewind().ok()?;
            let mut builder = ReaderBuilder::new();
            builder.delimiter(separator).has_headers(false).flexible(true).buffer_capacity(256 << 10);
            let mut reader = builder.from_reader(input);
            let lower = |cell: &[u8]| String::from_utf8_lossy(cell).trim().to_lowercase();
            let rows = reader.byte_records().map_while(Result::ok).take(MAX_ROWS_ABOVE + 1);
            let mut rows = rows.map(|row| row.iter().map(lower).collect::<Vec<_>>());
            let headers = rows.find(|row| position(row, time).0.is_some())?;
            let (time, has_decimal_commas) = (position(&headers, time), separator == b';');
            Some(Self { time, has_decimal_commas, headers, account: account.clone(), file, reader })
        })
    }

    pub fn columns<const N: usize>(&self, names: [&str; N]) -> [Column; N] {
        array::from_fn(|index| position(&self.headers, names[index]))
    }

    /// What `item` makes of each row; nothing if the times were rounded beyond use.
    pub fn collect<T>(mut self, mut item: impl FnMut(&Row, &Account) -> Option<T>) -> Vec<T> {
        let bytes = self.reader.get_ref().metadata().map_or(0, |file| file.len());
        let (mut record, mut items, mut count) = (ByteRecord::new(), Vec::new(), 0);
        // The finest rounding of any time; `None` once one of them is not rounded.
        let (mut rounding, mut times) = (Some(i64::MAX), 0);
        while self.reader.read_byte_record(&mut record).unwrap_or_else(|error| {
            self.account.damage(format!("cannot be read to its end ({error})"));
            false
        }) {
            if record.as_slice().trim_ascii().is_empty() {
                continue;
            }
            count += 1;
            if record.len() < self.headers.len() && self.reader.position().byte() >= bytes {
                self.account.lose(1, "cut short at the end of the file");
                continue;
            }
            let mut row = Row {
                record: &record,
                account: &self.account,
                has_decimal_commas: self.has_decimal_commas,
                time_ns: None,
            };
            row.time_ns = row.nanoseconds(self.time);
            if let Some((time_ns, cell)) = row.time_ns.zip(row.bytes(self.time)) {
                rounding = rounding.and_then(|finest| Some(finest.min(rounding_of(cell, time_ns)?)));
                times += 1;
            }
            items.extend(item(&row, &self.account));
        }
        self.account.read(count, 0);

        match rounding.filter(|&ns| times >= ROWS_TO_JUDGE || times > 0 && ns > MAX_ROUNDING_NS * 1000) {
            Some(ns) if ns > MAX_ROUNDING_NS => {
                let reason =
                    format!("whose timestamps a spreadsheet rounded to {} us; use the original file", ns / 1000);
                self.account.lose(items.len(), reason);
                return Vec::new();
            }
            Some(ns) => self.account.damage(format!(
                "its timestamps were rounded to {} us, as by a spreadsheet, so gaps and overlaps are inexact",
                ns / 1000
            )),
            None => {}
        }
        self.file.mark_sound();
        items
    }
}

fn position(headers: &[String], names: &str) -> Column {
    Column(names.split('|').find_map(|name| headers.iter().position(|header| header == name)))
}

impl<'a> Row<'a> {
    /// A cell, unless it is empty or `N/A`.
    #[inline]
    pub fn bytes(&self, column: Column) -> Option<&'a [u8]> {
        Some(self.record.get(column.0?)?.trim_ascii()).filter(|cell| is_known(cell))
    }

    pub fn text(&self, column: Column) -> Option<Cow<'a, str>> {
        self.bytes(column).map(String::from_utf8_lossy)
    }

    #[inline]
    pub fn real(&self, column: Column) -> Option<f64> {
        let cell = self.bytes(column)?;
        if matches!(cell, b"0" | b"0.0") {
            return Some(0.0);
        }
        let real: Option<f64> = self.number(cell, |cell| str::from_utf8(cell).ok()?.parse().ok());
        if real.is_none() && cell[0].is_ascii_digit() {
            self.account.damage("has numbers that cannot be read; save it without thousands separators");
        }
        real.filter(|real| real.is_finite())
    }

    pub fn integer(&self, column: Column) -> Option<i64> {
        let exact = str::from_utf8(self.bytes(column)?).ok()?.parse().ok();
        exact.or_else(|| self.real(column).map(|real| real as i64))
    }

    /// A cell in microseconds.
    pub fn nanoseconds(&self, column: Column) -> Option<i64> {
        self.number(self.bytes(column)?, parse_micros)
    }

    #[inline]
    fn number<T>(&self, cell: &[u8], parse: impl Fn(&[u8]) -> Option<T>) -> Option<T> {
        match self.has_decimal_commas {
            true => parse(&cell.iter().map(|&byte| if byte == b',' { b'.' } else { byte }).collect::<Vec<_>>()),
            false => parse(cell),
        }
    }
}
