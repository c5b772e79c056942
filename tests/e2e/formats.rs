//! A lake of every released format version opens, whole.
//!
//! `tests/lakes/v1` holds made-up captures, compacted and not, and must never be written anew.
//! Each line of `v1.txt` has a table's row count, name and columns.

use std::fs;

use crate::harness::{Scratch, fixture};

#[test]
fn version_1_opens_whole() {
    let scratch = Scratch::new();
    scratch.copy(fixture("lakes/v1"), "lake");
    for line in fs::read_to_string(fixture("lakes/v1.txt")).unwrap().lines() {
        let [rows, table, columns] = line.split(' ').collect::<Vec<_>>().try_into().unwrap();
        let sql = format!("SELECT \"{}\" FROM {table}", columns.replace(',', "\", \""));
        let json = scratch.run(["sql", "lake", &sql, "--format", "json"]).expect(0).stdout;
        let read: Vec<serde_json::Value> = serde_json::from_str(&json).unwrap();
        assert_eq!(read.len().to_string(), rows, "{table}");
    }
    scratch.run(["analyze", "lake", "--run", "sample"]).expect(0).says("the others waited 11.96 ms for it");
}
