//! A dump's tables as rows of text, from a CSV file or from a database.

use std::array;
use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use npulake_format::memscope::{TABLES, TRACE_PREFIX};

use crate::diagnostics::{Account, Decoded, LeftOut, Tally};
use crate::folder::name_of;
use crate::output::Output;
use crate::sources::csv_file::{CsvFile, Record};
use crate::sources::sqlite::{Database, Value};

/// The column that both kinds of table have, and by which a header is known.
const KEY_COLUMN: &str = "Process Id";
/// Those up to `Attr`. A row that ends before them was cut; a spreadsheet may drop the empty rest.
const REQUIRED_COLUMNS: usize = 10;

pub(super) struct Table {
    storage: Storage,
    account: Account,
}

enum Storage {
    Csv(PathBuf),
    Sqlite(Rc<Database>, String),
}

pub(super) fn has_extension(file: &Path, extension: &str) -> bool {
    file.extension().is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

impl Table {
    pub fn csv(file: &Path, out: &Output) -> Self {
        Self { storage: Storage::Csv(file.into()), account: out.ledger.open_file(file) }
    }

    /// A dump's events, and the Python traces that are in the same file.
    pub fn of_dump(file: &Path, out: &Output) -> Result<(Self, Vec<Self>), String> {
        if !has_extension(file, "db") {
            return Ok((Self::csv(file, out), Vec::new()));
        }
        let name = name_of(file);
        let database = Rc::new(Database::open(file).map_err(|why| format!("{name} {why}"))?);
        let table = |table: &str, account| Self { storage: Storage::Sqlite(database.clone(), table.into()), account };
        let events = TABLES.into_iter().find(|table| database.has_table(table));
        let events = events.ok_or_else(|| format!("{name} has no table {}", TABLES.join(" or ")))?;
        let traces = database.table_names().map(str::to_lowercase).filter(|table| table.starts_with(TRACE_PREFIX));
        let traces = traces.map(|trace| table(&trace, out.ledger.open(format!("{name}/{trace}"), 0))).collect();
        Ok((table(events, out.ledger.open_file(file)), traces))
    }

    /// Shows `visit` the cells of `columns` in each row. Those of a missing column are empty.
    pub fn read<const N: usize>(
        &self,
        columns: [&str; N],
        mut visit: impl FnMut([&str; N]) -> Decoded<()>,
    ) -> Result<(), String> {
        match &self.storage {
            Storage::Sqlite(database, table) => {
                let mut tally = Tally::default();
                database.scan(table, columns, &self.account, |values| {
                    let cells = values.map(as_text);
                    tally.keep(visit(array::from_fn(|index| &*cells[index])));
                });
                tally.settle(&self.account);
            }
            Storage::Csv(file) => {
                let csv = CsvFile::open(file, KEY_COLUMN).inspect_err(|_| _ = self.account.read(0, 0));
                read_csv(csv.map_err(|why| format!("{} {why}", name_of(file)))?, columns, &self.account, visit);
            }
        }
        Ok(())
    }
}

fn as_text(value: Value) -> Cow<str> {
    let number = || value.integer().map_or_else(Cow::default, |number: i64| number.to_string().into());
    value.bytes().map_or_else(number, String::from_utf8_lossy)
}

fn read_csv<const N: usize>(
    csv: CsvFile,
    columns: [&str; N],
    account: &Account,
    mut visit: impl FnMut([&str; N]) -> Decoded<()>,
) {
    let positions = columns.map(|names| csv.header.position(names));
    let required = positions.iter().take(REQUIRED_COLUMNS).flatten().max().map_or(0, |last| last + 1);
    csv.read(account, |Record { cells: record, .. }| {
        // Checking the row's text at once is quicker than cell by cell.
        let text = str::from_utf8(record.as_slice()).ok();
        let cell = |range: std::ops::Range<usize>| match text.and_then(|text| text.get(range.clone())) {
            Some(cell) => Cow::from(cell),
            None => String::from_utf8_lossy(&record.as_slice()[range]),
        };
        let cells = positions.map(|position| position.and_then(|it| record.range(it)).map(cell).unwrap_or_default());
        let whole = (record.len() >= required).then(|| array::from_fn(|index| &*cells[index]));
        let outcome = whole.ok_or(LeftOut::Lost("with too few cells")).and_then(&mut visit);
        outcome.map_err(|why| account.leave_out(1, why)).is_ok()
    });
}
