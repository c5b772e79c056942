//! Steps through a query's rows with SQLite's own calls.
//!
//! rusqlite's `Row` checks the index and copies the cell on each access, which takes a quarter of
//! a scan. Here the number of columns is checked once.
#![allow(unsafe_code)]

use std::ffi::{CStr, CString, c_int};
use std::marker::PhantomData;
use std::{array, ptr, slice};

use rusqlite::types::ValueRef;
use rusqlite::{Connection, Error, Result, ffi};

/// A running query of `N` columns. Its pointer keeps it on one thread.
pub(super) struct Cursor<'c, const N: usize> {
    connection: &'c Connection,
    statement: *mut ffi::sqlite3_stmt,
}

/// A cell of the row that a cursor stands on. It borrows the cursor, which therefore cannot move on.
#[derive(Clone, Copy)]
pub(super) struct Cell<'a> {
    statement: *mut ffi::sqlite3_stmt,
    column: c_int,
    row: PhantomData<&'a ()>,
}

impl<'c, const N: usize> Cursor<'c, N> {
    pub fn new(connection: &'c Connection, query: &str) -> Result<Self> {
        let (query, mut cursor) = (CString::new(query)?, Self { connection, statement: ptr::null_mut() });
        // SAFETY: the connection is open, and the query ends in a NUL.
        let code = unsafe {
            ffi::sqlite3_prepare_v2(connection.handle(), query.as_ptr(), -1, &mut cursor.statement, ptr::null_mut())
        };
        if code != ffi::SQLITE_OK {
            return Err(cursor.failure(code));
        }
        // SAFETY: the statement was just prepared.
        let is_sound =
            !cursor.statement.is_null() && unsafe { ffi::sqlite3_column_count(cursor.statement) } == N as c_int;
        is_sound.then_some(cursor).ok_or(Error::InvalidQuery)
    }

    #[inline]
    pub fn next_row(&mut self) -> Result<Option<[Cell<'_>; N]>> {
        let cell = |column: usize| Cell { statement: self.statement, column: column as c_int, row: PhantomData };
        // SAFETY: the statement lives, and no cell of the row before does.
        match unsafe { ffi::sqlite3_step(self.statement) } {
            ffi::SQLITE_ROW => Ok(Some(array::from_fn(cell))),
            ffi::SQLITE_DONE => Ok(None),
            code => Err(self.failure(code)),
        }
    }

    fn failure(&self, code: c_int) -> Error {
        // SAFETY: an open connection always has a message, which lasts until its next call.
        let message = unsafe { CStr::from_ptr(ffi::sqlite3_errmsg(self.connection.handle())) };
        Error::SqliteFailure(ffi::Error::new(code), Some(message.to_string_lossy().into()))
    }
}

impl<const N: usize> Drop for Cursor<'_, N> {
    fn drop(&mut self) {
        // SAFETY: nothing else finalizes the statement, and a null one is allowed.
        unsafe { ffi::sqlite3_finalize(self.statement) };
    }
}

impl<'a> Cell<'a> {
    #[inline]
    pub fn get(self) -> ValueRef<'a> {
        let Self { statement, column, .. } = self;
        // SAFETY: the statement stands on a row that has this column. A cell is only ever asked for
        // its own type, so no later call converts it, and its bytes last as long as the row.
        unsafe {
            let bytes = |start: *const u8| match start.is_null() {
                true => &[],
                false => slice::from_raw_parts(start, ffi::sqlite3_column_bytes(statement, column) as usize),
            };
            match ffi::sqlite3_column_type(statement, column) {
                ffi::SQLITE_INTEGER => ValueRef::Integer(ffi::sqlite3_column_int64(statement, column)),
                ffi::SQLITE_FLOAT => ValueRef::Real(ffi::sqlite3_column_double(statement, column)),
                ffi::SQLITE_TEXT => ValueRef::Text(bytes(ffi::sqlite3_column_text(statement, column))),
                ffi::SQLITE_BLOB => ValueRef::Blob(bytes(ffi::sqlite3_column_blob(statement, column).cast())),
                _ => ValueRef::Null,
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use rusqlite::types::Value;

    use super::*;

    fn value() -> impl Strategy<Value = Value> {
        prop_oneof![
            Just(Value::Null),
            any::<i64>().prop_map(Value::Integer),
            (-1e9..1e9).prop_map(Value::Real),
            "[a1中]{0,3000}".prop_map(Value::Text),
            any::<Vec<u8>>().prop_map(Value::Blob),
        ]
    }

    #[test]
    fn a_query_of_another_width_is_refused() {
        let connection = Connection::open_in_memory().unwrap();
        for query in ["SELECT 1", "SELECT 1, 2, 3", "", "SELECT a, b FROM absent"] {
            assert!(Cursor::<2>::new(&connection, query).is_err(), "{query}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig::with_cases(32))]

        #[test]
        fn cells_read_back_however_often_they_are_asked(
            rows in prop::collection::vec([value(), value()], 0..9),
            encoding in prop::sample::select(&["UTF-8", "UTF-16le"][..]),
        ) {
            let connection = Connection::open_in_memory()?;
            connection.execute_batch(&format!("PRAGMA encoding = '{encoding}'; CREATE TABLE t(a, b)"))?;
            rows.iter().try_for_each(|[a, b]| connection.execute("INSERT INTO t VALUES (?, ?)", (a, b)).map(drop))?;

            let mut cursor = Cursor::<2>::new(&connection, "SELECT a, b FROM t")?;
            for row in &rows {
                let cells = cursor.next_row()?.unwrap();
                let (first, again) = (cells.map(Cell::get), cells.map(Cell::get));
                prop_assert_eq!([first, again], [row.each_ref().map(ValueRef::from); 2]);
            }
            prop_assert!(cursor.next_row()?.is_none());
        }
    }
}
