//! `npulake diff`.

use std::path::PathBuf;
use std::str::FromStr;

use anyhow::ensure;

use super::Exit;
use crate::RunName;
use crate::cli::input::{LakeArgs, MemoryLimit};
use crate::cli::print::{self, Format};
use crate::lake::CaptureKey;

/// Show what changed between two runs, or two ranks, the largest effect first
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  npulake diff lake before after\n  npulake diff lake default:3 default:2")]
pub struct Args {
    /// A lake, or profiles to convert on the fly
    lake: PathBuf,
    /// What to compare with
    #[arg(value_name = "RUN[:RANK]")]
    base: Side,
    /// What to compare
    #[arg(value_name = "RUN[:RANK]")]
    other: Side,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    format: Format,
    #[command(flatten)]
    memory: MemoryLimit,
}

#[derive(Clone)]
struct Side {
    run: RunName,
    rank: Option<i32>,
}

impl FromStr for Side {
    type Err = anyhow::Error;

    fn from_str(text: &str) -> anyhow::Result<Self> {
        let (run, rank) = text.split_once(':').map_or((text, None), |(run, rank)| (run, Some(rank)));
        Ok(Self { run: run.parse()?, rank: rank.map(str::parse).transpose()? })
    }
}

impl Side {
    fn holds(&self, capture: &CaptureKey) -> bool {
        capture.run_name == self.run && (self.rank.is_none() || capture.rank_id == self.rank)
    }
}

pub async fn run(args: Args) -> anyhow::Result<Exit> {
    let mut input = LakeArgs::whole(args.lake, args.memory).open()?;
    let sides = [("base", &args.base), ("other", &args.other)];
    for (_, side) in sides {
        input.require_run(&side.run)?;
        let is_there = input.commits.iter().any(|commit| side.holds(&commit.key));
        ensure!(is_there, "the run {} has no rank {}", side.run, side.rank.unwrap_or_default());
    }
    input.commits.retain(|commit| sides.iter().any(|(_, side)| side.holds(&commit.key)));

    let session = input.session()?;
    for (name, side) in sides {
        session.set(&format!("{name}_run"), side.run.as_str())?;
        session.set(&format!("{name}_rank"), &side.rank.unwrap_or(-1).to_string())?;
    }
    print::analysis(session.view("differences").await?, args.format).await?;
    Ok(input.exit)
}
