//! `npulake export msprof` and `npulake export memscope`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::thread::available_parallelism;

use rayon::ThreadPoolBuilder;
use rayon::prelude::*;
use tokio::runtime::Handle;

use super::Exit;
use crate::cli::input::{Input, LakeArgs};
use crate::cli::print;
use crate::export::{memscope, msprof};
use crate::lake::Commit;

/// The most memory that a capture's export has been measured to take: this much, and more for each row.
const BASE_BYTES: u64 = 128 << 20;
const BYTES_PER_ROW: u64 = 300;
/// As on the main thread, since planning recurses.
const STACK_BYTES: usize = 8 << 20;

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

/// Exports several captures at once, since planning each one's queries keeps only one core busy.
pub fn run(tool: Tool, args: Args) -> anyhow::Result<Exit> {
    let (input, runtime) = (args.lake.open()?, Handle::current());
    let export = |(capture, folder): &(&Commit, PathBuf)| match tool {
        Tool::Msprof => runtime.block_on(msprof::export(&input.lake, capture, folder)),
        Tool::Memscope => runtime.block_on(memscope::export(&input.lake, capture, folder)),
    };
    let chosen = args.folders(&input)?;
    let largest = chosen.iter().map(|(capture, _)| memory_for(capture)).max().unwrap_or(BASE_BYTES);
    let at_once = (input.memory_bytes() / largest).clamp(1, available_parallelism()?.get() as u64) as usize;
    let threads = ThreadPoolBuilder::new().num_threads(at_once).stack_size(STACK_BYTES).build()?;
    for group in chosen.chunks(at_once) {
        let written: Vec<_> = threads.install(|| group.par_iter().map(export).collect());
        for ((_, folder), files) in group.iter().zip(written) {
            let files = files?;
            let files = if files.is_empty() { "nothing to export".into() } else { files.join(" ") };
            writeln!(io::stdout(), "{}: {files}", print::harmless(&folder.to_string_lossy()))?;
        }
    }
    Ok(input.exit)
}

fn memory_for(capture: &Commit) -> u64 {
    capture.tables.values().map(|file| file.rows.saturating_mul(BYTES_PER_ROW)).fold(BASE_BYTES, u64::saturating_add)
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
