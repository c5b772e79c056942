//! `npulake analyze`.

use datafusion::arrow::array::RecordBatch;
use datafusion::logical_expr::{ident, lit};
use datafusion::prelude::DataFrame;

use super::Exit;
use crate::cli::cluster::{Cluster, Connect};
use crate::cli::input::{LakeArgs, Settings};
use crate::cli::print::{self, Format, texts};
use crate::cli::summary;
use crate::schemas::Table;
use crate::{Session, View};

/// Run an analysis by name, or summarise a lake
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  npulake analyze lake\n  npulake analyze lake kernel_statistics --rank 3")]
pub struct Args {
    #[command(flatten)]
    lake: LakeArgs,
    /// The analysis [default: a summary, with the findings]
    name: Option<String>,
    /// List the analyses
    #[arg(long, conflicts_with = "name")]
    list: bool,
    /// Show only this rank's rows
    #[arg(long, value_name = "N")]
    rank: Option<i32>,
    /// How to print results
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    settings: Settings,
    #[command(flatten)]
    cluster: Cluster,
}

pub async fn run(args: Args, connect: Connect) -> anyhow::Result<Exit> {
    let input = args.lake.open()?;
    input.require_rank(args.rank)?;
    let session = input.session()?;
    args.settings.apply(&session)?;
    args.cluster.apply(&session, connect)?;
    if args.list {
        return list(&session, args.format).await;
    }
    let name = args.name.as_deref().unwrap_or("findings");
    let result = match Table::named(name) {
        Some(table) => session.sql(&format!("SELECT * FROM {}", table.name)).await?,
        None => session.view(name).await?,
    };
    let result = of_rank(result, args.rank)?;
    if args.name.is_none() && args.format == Format::Table {
        summary::print(&input, &session, result, args.rank, &print::shell_word(&args.lake.lake.to_string_lossy()))
            .await?;
    } else {
        print::analysis(result, args.format).await?;
        for (table, switch) in
            View::named(name).into_iter().flat_map(View::needs).filter(|(table, _)| input.rows(table) == 0)
        {
            eprintln!("note: the lake has no {table}. {switch}");
        }
    }
    Ok(input.exit)
}

async fn list(session: &Session, format: Format) -> anyhow::Result<Exit> {
    let columns =
        [("name", texts(View::public().map(|view| view.name))), ("answers", texts(View::public().map(View::summary)))];
    print::result(session.context().read_batch(RecordBatch::try_from_iter(columns)?)?, format).await?;
    Ok(Exit::Success)
}

/// Keeps the rows that mention a rank. This comes after any work across ranks.
pub(super) fn of_rank(result: DataFrame, rank: Option<i32>) -> anyhow::Result<DataFrame> {
    let Some(rank) = rank else { return Ok(result) };
    let columns = result.schema().fields().iter().map(|field| field.name()).filter(|name| name.ends_with("rank_id"));
    let Some(filter) = columns.map(|name| ident(name).eq(lit(rank))).reduce(|a, b| a.or(b)) else { return Ok(result) };
    Ok(result.filter(filter)?)
}
