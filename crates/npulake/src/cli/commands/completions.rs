//! `npulake completions`.

use std::io::{self, Write};

use clap::CommandFactory;

use super::Exit;
use crate::cli::Cli;

/// Print a script that lets a shell complete npulake's commands and options
#[derive(clap::Args)]
#[command(after_help = "Examples:
  source <(npulake completions bash)
  npulake completions fish > ~/.config/fish/completions/npulake.fish")]
pub struct Args {
    /// The shell that will run the script
    shell: clap_complete::Shell,
}

pub fn run(args: &Args) -> anyhow::Result<Exit> {
    // `generate` panics if it cannot write.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "npulake", &mut script);
    io::stdout().write_all(&script)?;
    Ok(Exit::Success)
}
