//! `npulake analyze`.

use std::io::{self, Write};

use crate::{Session, View};
use datafusion::logical_expr::{ident, lit};
use datafusion::prelude::DataFrame;

use super::Exit;
use crate::cli::input::{Input, LakeArgs, Settings};
use crate::cli::print::{self, Format, Numbers};

/// Run an analysis by name, or summarise a lake and list them all
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  npulake analyze lake\n  npulake analyze lake kernel_statistics --rank 3")]
pub struct Args {
    #[command(flatten)]
    lake: LakeArgs,
    /// The analysis
    name: Option<String>,
    /// Show only this rank's rows
    #[arg(long, value_name = "N")]
    rank: Option<i32>,
    /// How to print results
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    settings: Settings,
}

pub async fn run(args: Args) -> anyhow::Result<Exit> {
    let input = args.lake.open()?;
    input.require_rank(args.rank)?;
    let session = input.session()?;
    args.settings.apply(&session)?;
    match (&args.name, args.format) {
        (Some(name), _) => show(name, &args, &input, &session).await?,
        (None, Format::Table) => summary(&args, &session).await?,
        (None, _) => show("overlap_summary", &args, &input, &session).await?,
    }
    Ok(input.exit)
}

async fn show(name: &str, args: &Args, input: &Input, session: &Session) -> anyhow::Result<()> {
    print::result(of_rank(session.view(name).await?, args.rank)?, args.format, Numbers::Readable).await?;
    for (table, switch) in
        View::named(name).into_iter().flat_map(View::needs).filter(|(table, _)| input.rows(table) == 0)
    {
        eprintln!("note: the lake has no {table}. {switch}");
    }
    Ok(())
}

async fn summary(args: &Args, session: &Session) -> anyhow::Result<()> {
    let sections = [("Device time", "overlap_summary", 16), ("Longest operator types", "op_type_statistics", 8)];
    for (title, view, rows) in sections {
        writeln!(io::stdout(), "{title} ({view})")?;
        let result = of_rank(session.view(view).await?, args.rank)?.limit(0, Some(rows))?;
        print::result(result.drop_columns(&["capture_id"])?, Format::Table, Numbers::Readable).await?;
    }
    let names: Vec<_> = View::public().map(|view| view.name).collect();
    let lake = print::shell_word(&args.lake.lake.to_string_lossy());
    Ok(writeln!(io::stdout(), "More: npulake analyze {lake} NAME, with one of {}", names.join(", "))?)
}

/// Keeps the rows that mention a rank. This comes after any work across ranks.
fn of_rank(result: DataFrame, rank: Option<i32>) -> anyhow::Result<DataFrame> {
    let Some(rank) = rank else { return Ok(result) };
    let columns = result.schema().fields().iter().map(|field| field.name()).filter(|name| name.ends_with("rank_id"));
    let Some(filter) = columns.map(|name| ident(name).eq(lit(rank))).reduce(|a, b| a.or(b)) else { return Ok(result) };
    Ok(result.filter(filter)?)
}
