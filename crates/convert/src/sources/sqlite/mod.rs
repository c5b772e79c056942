//! Reads SQLite files by table and column name, and leaves them and their directory untouched.

mod cursor;
mod value;

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::{fs, io};

use foldhash::HashMap;
use itertools::Itertools;
use parking_lot::Mutex;
use rusqlite::{Connection, OpenFlags};
use tempfile::TempDir;

use self::cursor::Cursor;
pub(crate) use self::value::Value;
use crate::diagnostics::Account;

/// What a writer that is still running, or was killed, leaves beside a database.
const JOURNALS: [&str; 2] = ["-wal", "-journal"];

/// An open database. Each scan has its own connection, so several can run at once.
#[derive(Debug)]
pub(crate) struct Database {
    uri: String,
    /// Each table's columns once they were asked for, by its name in upper case. Views are left out:
    /// they could run for ever.
    tables: HashMap<String, OnceLock<Vec<String>>>,
    /// Kept for the next scan, since a new connection parses the whole schema again.
    idle: Mutex<Vec<Connection>>,
    _copy: Option<TempDir>,
}

impl Database {
    /// The database and its journals.
    pub fn files(path: &Path) -> Vec<PathBuf> {
        let journals = JOURNALS.iter().map(|suffix| with_suffix(path, suffix));
        let has_data = |file: &PathBuf| fs::metadata(file).is_ok_and(|file| file.is_file() && file.len() > 0);
        [path.into()].into_iter().chain(journals.filter(has_data)).collect()
    }

    /// Opens a database with all that was committed to it. If it has a journal, that takes a copy
    /// of both, because SQLite writes in order to apply one.
    pub fn open(path: &Path) -> Result<Self, String> {
        match &Self::files(path)[..] {
            [_] => Self::open_without_journal(path),
            files => {
                let (folder, copy) = settled_copy(files).map_err(|error| format!("cannot be read ({error})"))?;
                Ok(Self { _copy: Some(folder), ..Self::open_without_journal(&copy)? })
            }
        }
    }

    /// Opens the main file alone, which is always quick but may miss the latest changes.
    pub fn open_without_journal(path: &Path) -> Result<Self, String> {
        let mut database =
            Self { uri: immutable_uri(path), tables: HashMap::default(), idle: Mutex::default(), _copy: None };
        database.tables =
            database.with_connection(list_tables).map_err(|error| format!("cannot be opened as SQLite ({error})"))?;
        Ok(database)
    }

    /// In upper case, and sorted.
    pub fn table_names(&self) -> impl Iterator<Item = &str> {
        self.tables.keys().map(String::as_str).sorted()
    }

    pub fn has_table(&self, table: &str) -> bool {
        self.tables.contains_key(&table.to_ascii_uppercase())
    }

    /// A table's columns; none if there is no such table.
    fn columns(&self, table: &str) -> &[String] {
        let list = |connection: &Connection| {
            let mut statement = connection.prepare(&format!("PRAGMA table_info({})", quoted(table)))?;
            statement.query_map([], |row| row.get(1))?.collect()
        };
        let columns = self.tables.get(&table.to_ascii_uppercase());
        columns.map_or(&[], |columns| columns.get_or_init(|| self.with_connection(list).unwrap_or_default()))
    }

    /// Shows `visit` each row of a table, in the order of storage, and counts them in `account`.
    ///
    /// A column is given as its possible names, joined by `|`, and is NULL if the table has none of
    /// them. A missing table has no rows. A corrupt one gives the rows before the damage.
    pub fn scan<const N: usize>(
        &self,
        table: &str,
        columns: [&str; N],
        account: &Account,
        mut visit: impl FnMut([Value; N]),
    ) {
        let present = self.columns(table);
        if present.is_empty() {
            return;
        }
        let select = |names: &str| {
            let found = names.split('|').find(|name| present.iter().any(|column| column.eq_ignore_ascii_case(name)));
            found.map_or_else(|| "NULL".into(), quoted)
        };
        let query = format!("SELECT {} FROM {} NOT INDEXED", columns.map(select).join(", "), quoted(table));
        let mut count = 0;
        let scanned = self.with_connection(|connection| {
            let mut cursor = Cursor::new(connection, &query)?;
            while let Some(cells) = cursor.next_row()? {
                visit(cells.map(Value));
                count += 1;
            }
            Ok(())
        });
        account.read(count, 0);
        if let Err(error) = scanned {
            account.damage(format!("is unreadable after row {count} ({error})"));
        }
    }

    /// A column's value in the first row of a table.
    pub fn first_integer(&self, table: &str, column: &str) -> Option<i64> {
        let query = format!("SELECT {} FROM {} LIMIT 1", quoted(column), quoted(table));
        let read = |connection: &Connection| {
            Ok(Cursor::new(connection, &query)?.next_row()?.and_then(|[cell]| Value(cell).integer()))
        };
        self.has_table(table).then(|| self.with_connection(read))?.ok()?
    }

    fn with_connection<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> rusqlite::Result<T> {
        let idle = || self.idle.lock();
        let reused = idle().pop();
        let connection = reused.map_or_else(|| self.connect(), Ok)?;
        let result = work(&connection)?;
        idle().push(connection);
        Ok(result)
    }

    fn connect(&self) -> rusqlite::Result<Connection> {
        let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI | OpenFlags::SQLITE_OPEN_NO_MUTEX;
        let connection = Connection::open_with_flags(&self.uri, flags)?;
        // Despite its name, this only makes SQLite accept a file that is shorter than its header says.
        connection.execute_batch("PRAGMA writable_schema = ON")?;
        // A scan reads each page once, and a small cache reuses their memory.
        connection.execute_batch("PRAGMA cache_size = 16")?;
        Ok(connection)
    }
}

fn list_tables<T: Default>(connection: &Connection) -> rusqlite::Result<HashMap<String, T>> {
    let mut statement =
        connection.prepare("SELECT upper(name) FROM sqlite_schema WHERE type = 'table' AND rootpage > 0")?;
    statement.query_map([], |row| Ok((row.get(0)?, T::default())))?.collect()
}

/// Copies a database and its journals to a temporary folder, and applies the journals there.
fn settled_copy(files: &[PathBuf]) -> io::Result<(TempDir, PathBuf)> {
    let folder = TempDir::with_prefix("npulake-")?;
    let copy_of = |file: &PathBuf| folder.path().join(file.file_name().unwrap_or_default());
    for file in files {
        // `fs::copy` would make the copy of a read-only file read-only.
        io::copy(&mut fs::File::open(file)?, &mut fs::File::create(copy_of(file))?)?;
    }
    let copy = copy_of(&files[0]);
    let settle = "PRAGMA synchronous = OFF; PRAGMA journal_mode = DELETE";
    Connection::open(&copy).and_then(|copy| copy.execute_batch(settle)).map_err(io::Error::other)?;
    Ok((folder, copy))
}

/// Tells SQLite that nothing changes the file, so that it neither locks it nor creates any beside it.
fn immutable_uri(path: &Path) -> String {
    let mut uri = String::from("file:");
    for byte in path.as_os_str().as_encoded_bytes() {
        let _ = write!(uri, "%{byte:02X}");
    }
    uri + "?immutable=1"
}

fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut name = path.as_os_str().to_owned();
    name.push(suffix);
    name.into()
}

fn quoted(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::diagnostics::Ledger;

    fn rows(path: &Path, account: &Account) -> Vec<(Option<i64>, Option<f64>)> {
        let mut rows = Vec::new();
        let database = Database::open(path).unwrap();
        database.scan("t", ["new|N", "absent"], account, |[n, absent]| rows.push((n.integer(), absent.real())));
        database.scan("absent", ["n"], account, |_| panic!("a missing table has no rows"));
        rows
    }

    #[test]
    fn reads_what_is_only_in_the_wal_and_changes_nothing() {
        let folder = TempDir::with_prefix("odd ?#% name").unwrap();
        let path = folder.path().join("a.db");
        let writer = Connection::open(&path).unwrap();
        writer.execute_batch("PRAGMA journal_mode = WAL; CREATE TABLE T(n); INSERT INTO T VALUES (1), ('2')").unwrap();
        let contents = || fs::read_dir(&folder).unwrap().map(|file| fs::read(file.unwrap().path()).unwrap()).sorted();
        let before = contents().collect_vec();
        assert_eq!(rows(&path, &Account::default()), [(Some(1), None), (Some(2), None)]);
        assert_eq!(contents().collect_vec(), before);

        drop(writer);
        assert_eq!(rows(&path, &Account::default()).len(), 2);
        assert_eq!(contents().count(), 1);
    }

    #[test]
    fn a_cut_file_gives_its_first_rows() {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join("a.db");
        let fill = "CREATE TABLE T AS WITH RECURSIVE c(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM c LIMIT 9000) SELECT n FROM c";
        Connection::open(&path).unwrap().execute_batch(fill).unwrap();
        fs::File::options().write(true).open(&path).unwrap().set_len(10 * 4096).unwrap();
        let ledger = Ledger::default();
        assert!((1000..9000).contains(&rows(&path, &ledger.open("T", 0)).len()));
        assert!(ledger.close().problem.unwrap().contains("is unreadable after row"));
    }
}
