//! What a table is made of.

use std::sync::Arc;

use arrow_schema::{DataType, Field, Schema, SchemaRef};

/// The definition of a table.
#[derive(Debug)]
pub struct Table {
    /// Its name in SQL, and its directory in the lake.
    pub name: &'static str,
    /// The time column by which each file is sorted.
    pub sorted_by: Option<&'static str>,
    pub(crate) doc: &'static str,
    pub(crate) own_columns: &'static [Column],
}

/// The definition of a column.
#[derive(Debug)]
pub struct Column {
    /// Its name, which ends in its unit.
    pub name: &'static str,
    /// The type of its values.
    pub data_type: Type,
    /// Whether a value can be unknown.
    pub nullable: bool,
    pub(crate) doc: &'static str,
}

/// The column types: those that every Parquet reader agrees on.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Type {
    /// True or false.
    Boolean,
    /// A signed 32-bit integer.
    Int,
    /// A signed 64-bit integer.
    BigInt,
    /// A 64-bit float.
    Double,
    /// UTF-8 text.
    Text,
}

/// The columns with which every table starts. The lake fills them in.
pub const KEY_COLUMNS: &[Column] = &[
    Column {
        name: "run_name",
        data_type: Type::Text,
        nullable: false,
        doc: "The run that the capture was converted into.",
    },
    Column {
        name: "capture_id",
        data_type: Type::Text,
        nullable: false,
        doc: "The capture: one process and one recording window. Join on it and `run_name`.",
    },
    Column {
        name: "rank_id",
        data_type: Type::Int,
        nullable: true,
        doc: "The process's rank in its job, if it has one. Not a key: windows reuse ranks.",
    },
];

impl Table {
    /// The table with this name.
    pub fn named(name: &str) -> Option<&'static Self> {
        crate::TABLES.iter().copied().find(|table| table.name == name)
    }

    /// What a row stands for.
    pub fn description(&self) -> String {
        unwrap_lines(self.doc)
    }

    /// All columns, the key columns first.
    pub fn columns(&self) -> impl Iterator<Item = &'static Column> + use<> {
        KEY_COLUMNS.iter().chain(self.own_columns)
    }

    /// The schema of the table's files.
    pub fn schema(&self) -> SchemaRef {
        let field = |column: &Column| Field::new(column.name, column.data_type.arrow(), column.nullable);
        Arc::new(Schema::new(self.columns().map(field).collect::<Vec<_>>()))
    }
}

impl Column {
    /// What a value means.
    pub fn description(&self) -> String {
        unwrap_lines(self.doc)
    }
}

impl Type {
    /// The type's name in SQL.
    pub fn sql(self) -> &'static str {
        match self {
            Self::Boolean => "BOOLEAN",
            Self::Int => "INT",
            Self::BigInt => "BIGINT",
            Self::Double => "DOUBLE",
            Self::Text => "VARCHAR",
        }
    }

    fn arrow(self) -> DataType {
        match self {
            Self::Boolean => DataType::Boolean,
            Self::Int => DataType::Int32,
            Self::BigInt => DataType::Int64,
            Self::Double => DataType::Float64,
            Self::Text => DataType::Utf8,
        }
    }
}

fn unwrap_lines(doc: &str) -> String {
    doc.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn every_table_follows_the_rules_that_other_engines_need() {
        let reserved = ["start", "end", "timestamp", "group", "rank", "host", "cube", "run"];
        for table in crate::TABLES {
            let mut names = HashSet::new();
            for column in table.columns() {
                let name = format!("{}.{}", table.name, column.name);
                assert!(names.insert(column.name), "{name} repeats");
                assert!(!reserved.contains(&column.name), "{name} is a reserved word");
                if ["start_ns", "end_ns", "time_ns", "duration_ns"].contains(&column.name) {
                    assert_eq!(column.data_type, Type::BigInt, "{name}");
                }
            }
        }
    }
}
