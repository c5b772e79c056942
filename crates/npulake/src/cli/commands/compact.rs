//! `npulake compact`.

use std::io::{self, Write};
use std::path::PathBuf;

use super::Exit;
use crate::Lake;
use crate::cli::input::LakeArgs;
use crate::cli::print::units;

/// Rewrite a lake into a new one with few large files, for warehouses
#[derive(clap::Args)]
#[command(after_help = "Example:\n  npulake compact lake -o s3://warehouse/profiles")]
pub struct Args {
    #[command(flatten)]
    lake: LakeArgs,
    /// The new lake
    #[arg(short, long, value_name = "LAKE2")]
    output: PathBuf,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    let input = args.lake.open()?;
    let files = input.lake.compact_into(&input.commits, &Lake::create(&args.output)?)?;
    writeln!(
        io::stdout(),
        "Compacted {} into {}",
        units::counted(input.commits.len(), "capture"),
        units::counted(files, "file")
    )?;
    Ok(input.exit)
}
