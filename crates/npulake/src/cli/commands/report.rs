//! `npulake report`.

use std::fs;
use std::path::PathBuf;

use anyhow::{Context, bail};

use super::Exit;
use crate::cli::input::{LakeArgs, Settings};
use crate::cli::print::harmless;

/// Write a run's findings and charts as one HTML file that works offline
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  npulake report lake -o report.html\n  npulake report ./profiles -o report.html")]
pub struct Args {
    #[command(flatten)]
    lake: LakeArgs,
    /// The file to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    settings: Settings,
}

pub async fn run(args: Args) -> anyhow::Result<Exit> {
    let input = args.lake.open()?;
    let runs = input.runs();
    match runs[..] {
        [] => bail!("the lake has no captures"),
        [_] => {}
        _ => bail!("a report is about one run; choose it with --run: {}", runs.join(", ")),
    }
    let session = input.session()?;
    args.settings.apply(&session)?;
    let page = npulake_report::render(&session, |table| input.rows(table) > 0).await?;
    fs::write(&args.output, page).with_context(|| format!("cannot write {}", args.output.display()))?;
    eprintln!("Wrote {}", harmless(&args.output.to_string_lossy()));
    Ok(input.exit)
}
