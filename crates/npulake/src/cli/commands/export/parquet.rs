//! `npulake export parquet`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, bail};

use super::Exit;
use crate::View;
use crate::cli::commands::analyze::of_rank;
use crate::cli::input::{LakeArgs, Settings};
use crate::cli::print;
use crate::export::{self, Format};
use crate::query::suggest;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    lake: LakeArgs,
    /// The views to write [default: all]
    #[arg(value_name = "VIEW")]
    views: Vec<String>,
    /// The directory to write into
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Keep only this rank's rows
    #[arg(long, value_name = "N")]
    rank: Option<i32>,
    #[command(flatten)]
    settings: Settings,
}

pub async fn run(args: Args) -> anyhow::Result<Exit> {
    if args.output.to_string_lossy().contains("://") {
        bail!("the output must be a directory, not a URL");
    }
    let named =
        |name: &String| View::named(name).ok_or_else(|| suggest("view", name, View::public().map(|it| it.name)));
    let views: Vec<&View> = if args.views.is_empty() {
        View::public().collect()
    } else {
        args.views.iter().map(named).collect::<Result<_, _>>()?
    };

    let input = args.lake.open()?;
    input.require_rank(args.rank)?;
    let session = input.session()?;
    args.settings.apply(&session)?;
    for view in views {
        let path = args.output.join(format!("{}.parquet", view.name));
        let rows = export::portable(of_rank(session.view(view.name).await?, args.rank)?)?;
        export::save(rows, Format::Parquet, &path).await.with_context(|| format!("cannot export {}", view.name))?;
        writeln!(io::stdout(), "{}", print::harmless(&path.to_string_lossy()))?;
    }
    Ok(input.exit)
}
