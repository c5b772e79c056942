//! `npulake export trace`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::{Context, bail, ensure};

use super::Exit;
use crate::Session;
use crate::cli::input::LakeArgs;
use crate::cli::print::{self, harmless, units};
use crate::export::trace::{self, Moment, Selection};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    lake: LakeArgs,
    /// The file to write, such as job.pftrace
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Show only these ranks
    #[arg(long = "rank", value_name = "N", value_delimiter = ',')]
    ranks: Vec<i32>,
    /// Show only these steps
    #[arg(long = "step", value_name = "N", value_delimiter = ',')]
    steps: Vec<i64>,
    /// Start this long after the recording began, such as 1.5s or 200ms, or at these Unix nanoseconds
    #[arg(long, value_name = "TIME")]
    from: Option<Moment>,
    /// Stop at this time
    #[arg(long, value_name = "TIME")]
    to: Option<Moment>,
}

pub async fn run(args: Args) -> anyhow::Result<Exit> {
    ensure!(!args.output.to_string_lossy().contains("://"), "the output must be a file, not a URL");
    let input = args.lake.open()?;
    let runs = input.runs();
    ensure!(runs.len() <= 1, "a trace shows one run; choose among {} with --run", runs.join(", "));
    let session = input.session()?;
    args.ranks.iter().try_for_each(|&rank| input.require_rank(Some(rank)))?;
    for &step in &args.steps {
        require_step(&session, step).await?;
    }

    let selection = Selection { ranks: args.ranks, steps: args.steps, from: args.from, to: args.to };
    let written = trace::export(&input.lake, &session, &input.commits, &selection, &args.output).await?;
    let summary = written.context("there are no events to show in the chosen ranks and times")?;
    if let Some(first) = summary.unaligned.first() {
        let captures = units::counted(summary.unaligned.len(), "capture");
        eprintln!("note: no collective aligns the clock of {captures}, such as {}", harmless(first));
    }
    writeln!(
        io::stdout(),
        "{}: {} and {} in {}. Open it at https://ui.perfetto.dev",
        harmless(&args.output.to_string_lossy()),
        units::counted(summary.slices as usize, "slice"),
        units::counted(summary.samples as usize, "counter value"),
        units::bytes(args.output.metadata()?.len() as f64),
    )?;
    Ok(input.exit)
}

async fn require_step(session: &Session, step: i64) -> anyhow::Result<()> {
    let rows = session.sql(&format!("SELECT step_id FROM steps WHERE step_id = {step} LIMIT 1")).await?;
    if print::collect(rows).await?.num_rows() == 0 {
        bail!("no capture has step {step}; `npulake analyze LAKE step_breakdown` lists the steps");
    }
    Ok(())
}
