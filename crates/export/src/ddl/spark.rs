//! Spark: an external table per table.

use npulake_schemas::{Column, Type};

use super::{Source, backslashed};

pub(super) const PREAMBLE: &str = "\
-- An npulake lake for Spark. Keys for S3 and any endpoint belong in the fs.s3a.* settings.
-- Spark remembers a table's files: after a conversion, run REFRESH TABLE.
";

pub(super) fn define(source: &Source) -> String {
    let url = source.url();
    let url = url.strip_prefix("s3://").map_or(url.clone(), |rest| format!("s3a://{rest}"));
    // A recursive lookup finds new runs by itself, and makes no column of `run=`.
    format!(
        "CREATE TABLE IF NOT EXISTS `{}` (\n{}\n) USING parquet\nOPTIONS (recursiveFileLookup 'true')\nCOMMENT {}\nLOCATION {};\n",
        source.table.name,
        source.columns(declaration),
        backslashed(&source.table.description()),
        backslashed(&url),
    )
}

fn declaration(column: &Column) -> String {
    let data_type = if column.data_type == Type::Text { "STRING" } else { column.data_type.sql() };
    format!("`{}` {data_type} COMMENT {}", column.name, backslashed(&column.description()))
}
