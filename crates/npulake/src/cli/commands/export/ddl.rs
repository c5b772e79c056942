//! `npulake export ddl`.

use std::io::{self, Write};
use std::path::PathBuf;

use super::Exit;
use crate::Lake;
use crate::export::ddl;

#[derive(clap::Args)]
pub struct Args {
    /// A lake: a directory or an s3:// URL
    lake: PathBuf,
    /// The engine that will run the statements
    #[arg(long, value_enum)]
    engine: Engine,
    /// The path or URL at which the engine finds the lake [default: the same as here]
    #[arg(long, value_name = "URL")]
    location: Option<String>,
    /// The schema for Trino's tables. Other engines use their current one
    #[arg(long, value_name = "NAME", default_value = "npulake")]
    schema: String,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Engine {
    Duckdb,
    Clickhouse,
    Spark,
    Trino,
    Starrocks,
}

pub fn run(args: Args) -> anyhow::Result<Exit> {
    let engine = match args.engine {
        Engine::Duckdb => ddl::Engine::DuckDb,
        Engine::Clickhouse => ddl::Engine::ClickHouse,
        Engine::Spark => ddl::Engine::Spark,
        Engine::Trino => ddl::Engine::Trino { schema: &args.schema },
        Engine::Starrocks => ddl::Engine::StarRocks,
    };
    let lake = Lake::open(&args.lake)?;
    let location = args.location.unwrap_or_else(|| lake.to_string());
    let commits = lake.commits()?;
    // The engine goes by the files that it finds, and would not miss one.
    for commit in &commits {
        commit.tables.keys().try_for_each(|table| lake.object_path(commit, table).map(drop))?;
    }
    io::stdout().write_all(ddl::script(engine, &location, &commits)?.as_bytes())?;
    Ok(Exit::Success)
}
