//! `npulake convert`.

mod summary;

use std::io::{self, IsTerminal, Write};
use std::num::NonZero;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};

use self::summary::Summary;
use super::Exit;
use crate::cli::input::MemoryLimit;
use crate::cli::print::{self, Format, units};
use crate::cli::scratch;
use crate::{Action, Batch, Discovery, Lake, Options, Report, RunName, Shard, Status, StepRule};

/// Convert profiles into a lake of Parquet tables
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  npulake convert ./profiles -o lake --run baseline\n  npulake convert /shared/job -o s3://bucket/lake --shard 3/16"
)]
pub struct Args {
    /// Files or directories; every capture below them is converted
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// The lake, a directory or an s3:// URL; it is made if it does not exist
    #[arg(short, long, value_name = "LAKE")]
    output: PathBuf,
    /// The run that the captures join
    #[arg(long, value_name = "NAME", default_value_t)]
    run: RunName,
    /// Threads to use [default: one per core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    #[command(flatten)]
    memory: MemoryLimit,
    /// Convert only the I-th of N shares of the captures, counting from 0
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Define steps by `marker:REGEX` (an mstx marker or a torch range) or `kernel:REGEX`
    #[arg(long, value_name = "RULE")]
    steps_from: Option<StepRule>,
    /// Also convert captures that are unchanged, or have shrunk
    #[arg(long)]
    force: bool,
    /// How to print the summary; csv has one row per capture
    #[arg(long, value_enum, default_value_t)]
    format: Format,
}

pub async fn run(args: Args) -> anyhow::Result<Exit> {
    let started = Instant::now();
    scratch::clear_abandoned();
    let found = crate::discover(&args.inputs)?;
    let lake = Lake::create(&args.output)?;
    let batch = Batch {
        run: args.run.clone(),
        jobs: args.jobs,
        memory_limit: args.memory.bytes(),
        shard: args.shard.unwrap_or_default(),
        force: args.force,
        options: Options { steps_from: args.steps_from.clone() },
    };
    let (reports, exit) = with_progress(&batch, &found, &lake)?;
    let summary = Summary::new(&reports, &found, started.elapsed());

    let mut out = io::stdout();
    match args.format {
        Format::Json if out.is_terminal() => {
            writeln!(out, "{}", print::harmless_lines(&format!("{:#}", summary.json())))?
        }
        Format::Json => writeln!(out, "{:#}", summary.json())?,
        Format::Csv => print::result(summary.rows()?, Format::Csv).await?,
        Format::Table => {
            summary.print(&mut out)?;
            let lacks_steps =
                |it: &&Report| it.action == Action::Converted && it.rows.iter().all(|(table, _)| *table != "steps");
            if let (Some(_), unmatched @ 1..) = (&args.steps_from, reports.iter().filter(lacks_steps).count()) {
                writeln!(out, "--steps-from matches nothing in {}", units::counted(unmatched, "capture"))?;
            }
            writeln!(out, "Next: npulake analyze {}", print::shell_word(&args.output.to_string_lossy()))?;
        }
    }
    Ok(exit)
}

/// Runs a batch with a progress bar on a terminal, and a line for each capture that lost data.
pub fn with_progress(batch: &Batch, found: &Discovery, lake: &Lake) -> anyhow::Result<(Vec<Report>, Exit)> {
    for (path, cause) in &found.unreadable {
        eprintln!("skipped: {}", print::harmless(&format!("cannot read {}: {cause}", path.display())));
    }
    let style =
        ProgressStyle::with_template("{spinner} Converting {bar:30} {pos}/{len} captures, {elapsed}, {eta} left")?;
    let bar =
        ProgressBar::new(found.captures.iter().filter(|it| batch.shard.holds(it)).count() as u64).with_style(style);
    if !bar.is_hidden() {
        bar.enable_steady_tick(Duration::from_millis(100));
    }
    let reports = batch.run(&found.captures, lake, |report| {
        if let Some(problem) = &report.problem {
            let line = format!("{}: {}: {problem}", report.status.name(), report.path.display());
            bar.suspend(|| eprintln!("{}", print::harmless(&line)));
        }
        bar.inc(1);
    })?;
    bar.finish_and_clear();
    let is_whole = found.unreadable.is_empty() && reports.iter().all(|report| report.status == Status::Complete);
    Ok((reports, if is_whole { Exit::Success } else { Exit::Incomplete }))
}
