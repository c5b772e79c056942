//! `npulake remove`.

use std::io::{self, Write};
use std::path::PathBuf;

use anyhow::bail;

use super::Exit;
use crate::cli::print::units;
use crate::query::suggest;
use crate::{Lake, RunName};

/// Take a run out of a lake, and delete its files
#[derive(clap::Args)]
#[command(after_help = "Example:\n  npulake remove lake baseline")]
pub struct Args {
    /// The lake
    lake: PathBuf,
    /// The run
    run: RunName,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let lake = Lake::open(&args.lake)?;
    match lake.remove(&args.run)? {
        0 => {
            bail!(suggest("run", args.run.as_str(), lake.commits()?.iter().map(|commit| commit.key.run_name.as_str())))
        }
        count => writeln!(io::stdout(), "Removed the run {}: {}", args.run, units::counted(count, "capture"))?,
    }
    Ok(Exit::Success)
}
