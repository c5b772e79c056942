//! Converts a database with some cells changed. Changing its bytes would mostly test SQLite.

#![no_main]

use libfuzzer_sys::arbitrary::{Result, Unstructured};
use npulake_fuzz::{convert_changed, init};
use rusqlite::Connection;
use rusqlite::types::Value;

const MAX_EDITS: usize = 8;

libfuzzer_sys::fuzz_target!(init: init(), |input: &[u8]| {
    convert_changed(input, |file, edits| {
        let database = Connection::open(file).unwrap();
        database.execute_batch("PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF; BEGIN").unwrap();
        let columns = columns(&database).unwrap();
        let mut edits = Unstructured::new(edits);
        for _ in 0..MAX_EDITS {
            let Ok((statement, value)) = edit(&columns, &mut edits) else { break };
            // An edit may break a constraint, or name a column that the one before it dropped.
            _ = database.execute(&statement, rusqlite::params_from_iter(value));
        }
        database.execute_batch("COMMIT").unwrap();
    });
});

fn columns(database: &Connection) -> rusqlite::Result<Vec<(String, String)>> {
    let query = "SELECT t.name, c.name FROM sqlite_schema t, pragma_table_info(t.name) c WHERE t.type = 'table'";
    database.prepare(query)?.query_map([], |row| row.try_into())?.collect()
}

/// A statement, and its parameter if it has one.
fn edit(columns: &[(String, String)], input: &mut Unstructured) -> Result<(String, Option<Value>)> {
    input.peek_bytes(1).ok_or(libfuzzer_sys::arbitrary::Error::NotEnoughData)?;
    let (table, column) = input.choose(columns)?;
    let rows = format!("WHERE rowid % {} = {}", input.int_in_range(1..=32u8)?, input.int_in_range(0..=3u8)?);
    let set = |expression: &str| format!(r#"UPDATE "{table}" SET "{column}" = {expression} {rows}"#);
    Ok(match input.int_in_range(0..=15u8)? {
        0 => (format!(r#"DROP TABLE "{table}""#), None),
        1 => (format!(r#"DELETE FROM "{table}" {rows}"#), None),
        2 => (format!(r#"INSERT INTO "{table}" SELECT * FROM "{table}" {rows}"#), None),
        3 => (set("NULL"), None),
        4 | 5 => (set(&format!(r#""{column}" + ?"#)), Some(Value::Integer(input.arbitrary::<i32>()?.into()))),
        6 | 7 => (set("?"), Some(Value::Integer(input.arbitrary::<i8>()?.into()))),
        8..=10 => {
            (set("?"), Some(Value::Integer(*input.choose(&[i64::MIN, i64::MAX, i64::MAX - 1, 1 << 62, 1 << 32])?)))
        }
        11 | 12 => (set("?"), Some(Value::Integer(input.arbitrary()?))),
        13 => (set("?"), Some(Value::Real(input.arbitrary()?))),
        _ => {
            let length = input.int_in_range(0..=64)?;
            (set("CAST(? AS TEXT)"), Some(Value::Blob(input.bytes(length)?.into())))
        }
    })
}
