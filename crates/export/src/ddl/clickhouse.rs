//! ClickHouse: a view per table. Unlike a `File` table, it lists the files anew for each query.

use npulake_schemas::{Column, Type};

use super::{FILES, Source, backslashed};

pub(super) const PREAMBLE: &str = "\
-- An npulake lake for ClickHouse. A server reads local files only below its user_files_path.
-- Keys for S3 belong in its configuration. It takes s3:// to mean AWS: for another service,
-- print this with --location https://HOST/BUCKET/PATH.
";

/// Its patterns have no escape.
pub(super) const UNQUOTABLE: &str = "*?{}";

pub(super) fn define(source: &Source) -> String {
    let (function, directory) = match source.is_local() {
        true => ("file", source.directory.clone()),
        false => ("s3", source.directory.replace('%', "%25").replace(' ', "%20").replace('#', "%23")),
    };
    // With the structure given, a pattern that matches nothing is an empty table.
    let structure = Vec::from_iter(source.table.columns().map(declaration)).join(", ");
    format!(
        "CREATE OR REPLACE VIEW `{}` (\n{}\n) AS (\n    SELECT * FROM {function}({}, 'Parquet', {})\n    \
         SETTINGS use_hive_partitioning = 0\n) COMMENT {};\n",
        source.table.name,
        source.columns(|it| format!("{} COMMENT {}", declaration(it), backslashed(&it.description()))),
        backslashed(&format!("{directory}/{FILES}")),
        backslashed(&structure),
        backslashed(&source.table.description()),
    )
}

fn declaration(column: &Column) -> String {
    let data_type = match column.data_type {
        Type::Boolean => "Bool",
        Type::Int => "Int32",
        Type::BigInt => "Int64",
        Type::Double => "Float64",
        Type::Text => "String",
    };
    match column.nullable {
        true => format!("`{}` Nullable({data_type})", column.name),
        false => format!("`{}` {data_type}", column.name),
    }
}
