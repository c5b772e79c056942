//! An open database, with the strings and enumerations that its tables refer to.

use std::path::Path;

use npulake_format::{Names, exported};
use npulake_schemas::{Row, Text};

use crate::diagnostics::Account;
use crate::folder::name_of;
use crate::output::Output;
use crate::sources::exported::{IdMap, fill, is_known};
use crate::sources::sqlite::{Database, Value};
use crate::sources::times::span;

const STRINGS: &str = "STRING_IDS";
/// A profile has at least one of these.
const MAIN_TABLES: [&str; 5] = [STRINGS, "TASK", "CANN_API", "PYTORCH_API", "COMMUNICATION_OP"];

pub(super) struct Tables<'a> {
    pub database: Database,
    pub out: &'a Output<'a>,
    name: &'a str,
    /// `None` stands for `N/A`.
    strings: IdMap<Option<Text>>,
    strings_account: Account,
}

impl<'a> Tables<'a> {
    pub fn open(path: &'a Path, out: &'a Output) -> Result<Self, String> {
        let name = name_of(path);
        let database = Database::open(path).map_err(|problem| format!("{name} {problem}"))?;
        if !MAIN_TABLES.iter().any(|table| database.has_table(table)) {
            return Err(format!("{name} has none of the tables {}", MAIN_TABLES.join(", ")));
        }
        let strings_account = out.ledger.open_file(path);
        let mut strings = Vec::new();
        database.scan(STRINGS, ["id", "value"], &strings_account, |[id, value]| {
            let text = value.bytes().filter(|text| is_known(text));
            strings
                .extend(id.integer().map(|id| (id, text.map(|text| out.texts.intern(&String::from_utf8_lossy(text))))));
        });
        if !database.has_table(STRINGS) {
            strings_account.read(0, 0);
            strings_account.damage("has no table STRING_IDS, so names are unknown");
        }
        Ok(Self { database, out, name, strings: strings.into(), strings_account })
    }

    /// Like [`Database::scan`], with the table's own account.
    pub fn scan<const N: usize>(&self, table: &str, columns: [&str; N], mut visit: impl FnMut([Value; N], &Account)) {
        if self.database.has_table(table) {
            let account = self.out.ledger.open(format!("{}/{table}", self.name), 0);
            self.database.scan(table, columns, &account, |row| visit(row, &account));
        }
    }

    /// Fills a table of the lake with one row for each row here.
    pub fn copy<R: Row, const N: usize>(&self, table: &str, columns: [&str; N], row: impl Fn([Value; N]) -> Option<R>) {
        fill(self.rows(table, columns, row), self.out);
    }

    /// A row for each row of a table, less those that lack a value or a possible time.
    pub fn rows<R: Row, const N: usize>(
        &self,
        table: &str,
        columns: [&str; N],
        row: impl Fn([Value; N]) -> Option<R>,
    ) -> Vec<R> {
        let mut rows = Vec::new();
        self.scan(table, columns, |values, account| match row(values) {
            Some(row) => rows.extend(span(Some(row.time()), Some(row.time()), account).map(|_| row)),
            None => account.lose(1, "with a missing value"),
        });
        rows
    }

    /// The string with this id, unless it is `N/A`.
    #[inline]
    pub fn text(&self, id: Value) -> Option<Text> {
        self.strings.get(Some(id.integer()?)).unwrap_or_else(|| {
            self.strings_account.damage("lacks strings that its tables refer to");
            None
        })
    }

    /// Likewise, as a string; empty if it is unknown.
    pub fn string(&self, id: Value) -> &str {
        &self.out.texts[self.text(id).unwrap_or_default()]
    }

    /// The names of an enumeration: the file's own, or the `usual` ones where it has none.
    pub fn enumeration(&self, table: &str, usual: impl IntoIterator<Item = Names>) -> IdMap<Text> {
        let usual = usual.into_iter().filter(|_| !self.database.has_table(table)).flat_map(Names::entries);
        let mut names: Vec<_> = usual.map(|(id, name)| (id.into(), self.out.texts.intern(name))).collect();
        self.scan(table, ["id", "name"], |[id, name], _| {
            let name = name.text().filter(|name| is_known(name.as_bytes()));
            names.extend(id.integer().zip(name.map(|name| self.out.texts.intern(name))));
        });
        names.into()
    }
}

/// The process and the thread in a `globalTid`; 0 where it is null.
pub(super) fn process_and_thread(global: Value) -> (u32, u32) {
    global.integer().map(exported::process_and_thread).unwrap_or_default()
}
