//! `npulake convert`.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Write};
use std::num::NonZero;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use crate::{Action, Batch, Discovery, Lake, Options, Report, RunName, Status, StepRule};
use indicatif::{HumanCount, ProgressBar, ProgressStyle};

use super::Exit;
use crate::cli::print::{self, units};

/// The tables that the summary counts.
const LARGEST_TABLES: usize = 5;

/// Convert profiles into a lake of Parquet tables
#[derive(clap::Args)]
#[command(after_help = "Example:\n  npulake convert ./profiles -o lake --run baseline")]
pub struct Args {
    /// Files or directories; every capture below them is converted
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<PathBuf>,
    /// The lake, which is made if it does not exist
    #[arg(short, long, value_name = "LAKE")]
    output: PathBuf,
    /// The run that the captures join
    #[arg(long, value_name = "NAME", default_value_t)]
    run: RunName,
    /// Threads to use [default: one per core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    /// Define steps by `marker:REGEX` (an mstx marker or a torch range) or `kernel:REGEX`
    #[arg(long, value_name = "RULE")]
    steps_from: Option<StepRule>,
    /// Also convert captures that are unchanged, or have shrunk
    #[arg(long)]
    force: bool,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let started = Instant::now();
    let found = crate::discover(&args.inputs)?;
    let lake = Lake::create(&args.output)?;
    let options = Options { steps_from: args.steps_from.clone() };
    let batch = Batch { run: args.run.clone(), options, jobs: args.jobs, force: args.force, ..Batch::default() };
    let (reports, exit) = with_progress(&batch, &found, &lake)?;

    let mut out = io::stdout().lock();
    summarise(&mut out, &reports, started.elapsed())?;
    let lacks_steps = |report: &&Report| report.action == Action::Converted && !report.rows.contains_key("steps");
    if let (Some(_), unmatched @ 1..) = (&args.steps_from, reports.iter().filter(lacks_steps).count()) {
        writeln!(out, "--steps-from matches nothing in {}", units::counted(unmatched, "capture"))?;
    }
    writeln!(out, "Next: npulake analyze {}", print::shell_word(&args.output.to_string_lossy()))?;
    Ok(exit)
}

/// Runs a batch with a progress bar on a terminal, and a line for each capture that lost data.
pub fn with_progress(batch: &Batch, found: &Discovery, lake: &Lake) -> anyhow::Result<(Vec<Report>, Exit)> {
    for (path, cause) in &found.unreadable {
        eprintln!("skipped: {}", print::harmless(&format!("cannot read {}: {cause}", path.display())));
    }
    let style =
        ProgressStyle::with_template("{spinner} Converting {bar:30} {pos}/{len} captures, {elapsed}, {eta} left")?;
    let bar = ProgressBar::new(found.captures.len() as u64).with_style(style);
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

fn summarise(out: &mut impl Write, reports: &[Report], elapsed: Duration) -> io::Result<()> {
    let count = |wanted: &dyn Fn(&Report) -> bool| reports.iter().filter(|report| wanted(report)).count();
    let converted =
        || reports.iter().filter(|report| report.action == Action::Converted && report.status != Status::Failed);
    let remarks = [
        (count(&|report| report.action == Action::Unchanged), "unchanged"),
        (count(&|report| report.status == Status::Partial), "partial"),
        (count(&|report| report.status == Status::Failed), "failed"),
    ];
    let remarks: String =
        remarks.iter().filter(|(count, _)| *count > 0).map(|(count, what)| format!("; {count} {what}")).collect();
    writeln!(
        out,
        "Converted {} in {}: {} to {}{remarks}",
        units::counted(converted().count(), "capture"),
        units::duration(elapsed.as_nanos() as f64),
        units::bytes(converted().map(|report| report.input_bytes as f64).sum()),
        units::bytes(converted().map(|report| report.lake_bytes as f64).sum()),
    )?;

    let mut rows: BTreeMap<&str, u64> = BTreeMap::new();
    for (table, count) in converted().flat_map(|report| &report.rows) {
        *rows.entry(table).or_default() += count;
    }
    let mut rows = Vec::from_iter(rows);
    rows.sort_by_key(|&(_, count)| std::cmp::Reverse(count));
    let largest: Vec<_> =
        rows.iter().take(LARGEST_TABLES).map(|(table, count)| format!("{table} {}", HumanCount(*count))).collect();
    if !largest.is_empty() {
        writeln!(out, "Rows: {}{}", largest.join(", "), if rows.len() > largest.len() { ", ..." } else { "" })?;
    }

    let streams = reports.iter().flat_map(|report| &report.not_decoded);
    let undecoded: BTreeSet<&str> = streams.filter_map(|stream| stream.rsplit('/').next()).collect();
    if !undecoded.is_empty() {
        writeln!(out, "Not decoded: {}", print::harmless(&Vec::from_iter(undecoded).join(", ")))?;
    }
    if reports.iter().any(|report| report.problem.is_some() && report.action != Action::Refused) {
        writeln!(out, "The table `diagnostics` says what was left out, and why.")?;
    }
    Ok(())
}
