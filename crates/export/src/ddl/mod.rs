//! Statements that define a lake's tables in another engine, from the tables' own definitions.
//!
//! They hold a location and never a credential: each engine has its own place for those.

mod clickhouse;
mod duckdb;
mod spark;
mod starrocks;
mod trino;

use npulake_lake::Commit;
use npulake_schemas::{Column, TABLES, Table};

use crate::{Error, Result};

/// An engine that reads Parquet files where they lie.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Engine<'a> {
    /// Views over `read_parquet`.
    DuckDb,
    /// Views over `file` or `s3`.
    ClickHouse,
    /// External data source tables.
    Spark,
    /// External tables of the Hive connector.
    Trino {
        /// Where they go. Finding their partitions takes its name.
        schema: &'a str,
    },
    /// Views over `FILES`.
    StarRocks,
}

/// A script that defines every table of a lake. `location` is the absolute path or the URL at which
/// the engine finds it.
///
/// ```
/// use npulake_export::ddl::{Engine, script};
///
/// assert!(script(Engine::Spark, "s3://profiles/lake", &[])?.contains("'s3a://profiles/lake/kernels'"));
/// # Ok::<(), npulake_export::Error>(())
/// ```
pub fn script(engine: Engine, location: &str, commits: &[Commit]) -> Result<String> {
    let (preamble, unquotable) = match engine {
        Engine::DuckDb => (duckdb::PREAMBLE.into(), duckdb::UNQUOTABLE),
        Engine::ClickHouse => (clickhouse::PREAMBLE.into(), clickhouse::UNQUOTABLE),
        Engine::Spark => (spark::PREAMBLE.into(), HADOOP_PATTERN),
        Engine::Trino { schema } => (trino::preamble(schema), ""),
        Engine::StarRocks => (starrocks::PREAMBLE.into(), starrocks::UNQUOTABLE),
    };
    let authority = location.split_once("://").and_then(|(_, rest)| rest.split('/').next());
    if authority.and_then(|it| it.rsplit_once('@')).is_some_and(|(user, _)| user.contains(':')) {
        return Err(Error::PasswordInLocation);
    }
    if let Some(character) = location.chars().find(|&it| it.is_control() || unquotable.contains(it)) {
        return Err(Error::UnquotableLocation { character });
    }

    let define = |table: &&'static Table| {
        let source = Source {
            table,
            directory: format!("{}/{}", location.trim_end_matches('/'), table.name),
            has_files: commits.iter().any(|commit| commit.tables.contains_key(table.name)),
        };
        match engine {
            Engine::DuckDb => duckdb::define(&source),
            Engine::ClickHouse => clickhouse::define(&source),
            Engine::Spark => spark::define(&source),
            Engine::Trino { schema } => trino::define(&source, schema),
            Engine::StarRocks => starrocks::define(&source),
        }
    };
    Ok(Vec::from_iter([preamble].into_iter().chain(TABLES.iter().map(define))).join("\n"))
}

/// What Hadoop's file systems read as a pattern.
const HADOOP_PATTERN: &str = r"*?[]{}\";
/// A table's files, below its directory.
const FILES: &str = "run=*/*.parquet";

/// A table, and where its files are.
struct Source {
    table: &'static Table,
    directory: String,
    has_files: bool,
}

impl Source {
    /// Something for each column, as a list with one item per line.
    fn columns(&self, item: impl Fn(&Column) -> String) -> String {
        Vec::from_iter(self.table.columns().map(|column| format!("    {}", item(column)))).join(",\n")
    }

    /// A query without rows, for an engine that rejects a location without files.
    fn nothing(&self, quote: char) -> String {
        let null = |it: &Column| format!("CAST(NULL AS {}) AS {quote}{}{quote}", it.data_type.sql(), it.name);
        format!("SELECT\n{}\nLIMIT 0", self.columns(null))
    }

    /// The standard statements that comment on the columns of `relation`.
    fn column_comments(&self, relation: &str) -> String {
        let comment =
            |it: &Column| format!("COMMENT ON COLUMN {relation}.\"{}\" IS {};\n", it.name, standard(&it.description()));
        self.table.columns().map(comment).collect()
    }

    fn is_local(&self) -> bool {
        !self.directory.contains("://")
    }

    /// The directory, for an engine that takes a bare path to be in its default file system.
    fn url(&self) -> String {
        format!("{}{}", if self.is_local() { "file://" } else { "" }, self.directory)
    }
}

/// A string literal of standard SQL.
fn standard(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}

/// A string literal of a dialect in which a backslash escapes.
fn backslashed(text: &str) -> String {
    format!("'{}'", text.replace('\\', r"\\").replace('\'', r"\'"))
}
