//! The `npulake-synth` command.

use std::path::PathBuf;

use clap::Parser;
use npulake_synth::Job;

/// Writes a generated job: one raw capture per rank.
#[derive(Parser)]
struct Cli {
    /// The directory to write into
    output: PathBuf,
    #[command(flatten)]
    job: Job,
}

fn main() -> std::io::Result<()> {
    let Cli { output, job } = Cli::parse();
    for rank in job.write(&output)? {
        println!("{}: {} kernels", rank.path.display(), rank.kernels().count());
    }
    Ok(())
}
