//! DuckDB: a view per table.

use super::{FILES, Source, standard};

pub(super) const PREAMBLE: &str = "\
-- An npulake lake for DuckDB. For S3, first give it keys and any endpoint with CREATE SECRET.
-- A table without files is defined as empty. Print and run this again once it has some.
";

/// A pattern takes it for a separator.
pub(super) const UNQUOTABLE: &str = r"\";

pub(super) fn define(source: &Source) -> String {
    let name = format!("\"{}\"", source.table.name);
    let query = if source.has_files {
        let files = standard(&format!("{}/{FILES}", literally(&source.directory)));
        format!("SELECT * FROM read_parquet({files}, hive_partitioning = false)")
    } else {
        source.nothing('"')
    };
    format!(
        "CREATE OR REPLACE VIEW {name} AS {query};\nCOMMENT ON VIEW {name} IS {};\n{}",
        standard(&source.table.description()),
        source.column_comments(&name)
    )
}

/// A pattern that matches only `path`.
fn literally(path: &str) -> String {
    path.chars().map(|it| if "*?[".contains(it) { format!("[{it}]") } else { it.into() }).collect()
}
