//! `npulake export msprof` and `npulake export memscope`.

use std::io::{self, Write};
use std::path::PathBuf;

use super::Exit;
use crate::cli::input::{Input, LakeArgs};
use crate::cli::print;
use crate::export::{memscope, msprof};
use crate::lake::Commit;

/// Whose files to write.
pub enum Tool {
    Msprof,
    Memscope,
}

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    lake: LakeArgs,
    /// The directory to write into
    #[arg(short, long, value_name = "PATH")]
    output: PathBuf,
    /// Export only this rank
    #[arg(long, value_name = "N")]
    rank: Option<i32>,
}

pub async fn run(tool: Tool, args: Args) -> anyhow::Result<Exit> {
    let input = args.lake.open()?;
    for (capture, folder) in args.folders(&input)? {
        let files = match tool {
            Tool::Msprof => msprof::export(&input.lake, capture, &folder).await?,
            Tool::Memscope => memscope::export(&input.lake, capture, &folder).await?,
        };
        let files = if files.is_empty() { "nothing to export".into() } else { files.join(" ") };
        writeln!(io::stdout(), "{}: {files}", print::harmless(&folder.to_string_lossy()))?;
    }
    Ok(input.exit)
}

impl Args {
    /// The chosen captures, each with its own folder.
    fn folders<'a>(&self, input: &'a Input) -> anyhow::Result<Vec<(&'a Commit, PathBuf)>> {
        input.require_rank(self.rank)?;
        let has_runs = input.runs().len() > 1;
        let folder = |Commit { key, .. }: &Commit| match has_runs {
            true => self.output.join(format!("{}.{}", key.run_name, key.capture_id)),
            false => self.output.join(&key.capture_id),
        };
        let chosen = input.commits.iter().filter(|commit| self.rank.is_none() || commit.key.rank_id == self.rank);
        Ok(chosen.map(|commit| (commit, folder(commit))).collect())
    }
}
