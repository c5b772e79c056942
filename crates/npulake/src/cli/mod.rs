//! The command line: arguments, progress and printing.

mod cluster;
mod commands;
mod input;
mod print;
mod scratch;
mod shell;
mod summary;

use std::io;
use std::process::ExitCode;

use clap::{Parser, Subcommand};

pub use self::cluster::Connect;
use self::commands::{Exit, analyze, compact, completions, convert, diff, export, remove, report, sql, tables};

/// Ascend NPU profiles to Parquet, and SQL over them.
#[derive(Parser)]
#[command(
    name = "npulake",
    version,
    after_help = "Examples:
  npulake convert profiles/ -o lake
  npulake analyze lake
  npulake sql lake

Exit status: 0 all well, 1 failed, 2 wrong usage, 3 some capture is partial or failed."
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    Convert(convert::Args),
    Sql(sql::Args),
    Analyze(analyze::Args),
    Report(report::Args),
    Diff(diff::Args),
    Tables(tables::Args),
    Export(export::Args),
    Compact(compact::Args),
    Remove(remove::Args),
    Completions(completions::Args),
}

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    main_with(cluster::unavailable)
}

/// Like [`main`], for a build in which `--cluster` works.
pub fn main_with(connect: Connect) -> ExitCode {
    match run(Cli::parse().command, connect) {
        Ok(exit) => exit.into(),
        Err(error) if is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            print::error(&error);
            ExitCode::FAILURE
        }
    }
}

fn run(command: Command, connect: Connect) -> anyhow::Result<Exit> {
    let scratch = scratch::Scratch::new();
    let runtime = tokio::runtime::Runtime::new()?;
    runtime.spawn(scratch::exit_on_interrupt(scratch.as_ref().map(|it| it.path().into())));
    runtime.block_on(async {
        match command {
            Command::Convert(args) => convert::run(args).await,
            Command::Sql(args) => sql::run(args, connect).await,
            Command::Analyze(args) => analyze::run(args, connect).await,
            Command::Report(args) => report::run(args).await,
            Command::Diff(args) => diff::run(args).await,
            Command::Tables(args) => tables::run(args).await,
            Command::Export(args) => export::run(args).await,
            Command::Compact(args) => compact::run(&args),
            Command::Remove(args) => remove::run(&args),
            Command::Completions(args) => completions::run(&args),
        }
    })
}

/// `npulake sql ... | head` is no failure.
fn is_closed_pipe(error: &anyhow::Error) -> bool {
    let cause = match error.downcast_ref() {
        Some(crate::export::Error::Io(cause)) => Some(cause),
        _ => error.downcast_ref::<io::Error>(),
    };
    cause.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}
