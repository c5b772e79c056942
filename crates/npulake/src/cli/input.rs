//! The arguments that say which lake a command reads, and how much of it.

use std::collections::BTreeSet;
use std::path::PathBuf;

use anyhow::{Context, bail};
use bytesize::ByteSize;
use tempfile::TempDir;

use crate::cli::commands::{Exit, convert};
use crate::lake::{self, Commit};
use crate::query::suggest;
use crate::{Batch, DiscoverError, Lake, RunName, Session};

#[derive(clap::Args)]
pub struct LakeArgs {
    /// A lake (a directory or an s3:// URL), or profiles to convert on the fly
    pub lake: PathBuf,
    /// Read only this run
    #[arg(long, value_name = "NAME")]
    pub run: Option<RunName>,
    #[command(flatten)]
    memory: MemoryLimit,
}

#[derive(clap::Args, Default, Clone, Copy)]
pub struct MemoryLimit {
    /// Stay within this much memory, such as 8GB [default: the control group's limit, or what is available]
    #[arg(long, value_name = "SIZE")]
    memory_limit: Option<ByteSize>,
}

impl MemoryLimit {
    pub fn bytes(self) -> Option<u64> {
        self.memory_limit.map(|size| size.as_u64())
    }
}

#[derive(clap::Args)]
pub struct Settings {
    /// Set a parameter of the views
    #[arg(long = "set", value_name = "NAME=VALUE", value_parser = setting)]
    settings: Vec<(String, String)>,
}

fn setting(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=').map(|(name, value)| (name.trim().into(), value.into())).ok_or("expected NAME=VALUE")
}

/// An open lake, and the captures that were asked for.
pub struct Input {
    pub lake: Lake,
    pub commits: Vec<Commit>,
    /// How a conversion on the fly went.
    pub exit: Exit,
    memory: MemoryLimit,
    /// Where that conversion wrote, which is deleted when this is dropped.
    _scratch: Option<TempDir>,
}

impl LakeArgs {
    pub fn whole(lake: PathBuf, memory: MemoryLimit) -> Self {
        Self { lake, run: None, memory }
    }

    pub fn open(&self) -> anyhow::Result<Input> {
        let (lake, exit, scratch) = match Lake::open(&self.lake) {
            Err(not_a_lake @ lake::Error::NotALake { .. }) => {
                let found = match crate::discover(&[&self.lake]) {
                    Err(DiscoverError::NothingFound { .. } | DiscoverError::Input { .. }) => bail!(not_a_lake),
                    found => found?,
                };
                let scratch = tempfile::tempdir().context("cannot make a temporary lake")?;
                let lake = Lake::create(scratch.path())?;
                let batch = Batch {
                    run: self.run.clone().unwrap_or_default(),
                    memory_limit: self.memory.bytes(),
                    ..Batch::default()
                };
                let (_, exit) = convert::with_progress(&batch, &found, &lake)?;
                (lake, exit, Some(scratch))
            }
            lake => (lake?, Exit::Success, None),
        };
        let mut input = Input { commits: lake.commits()?, lake, exit, memory: self.memory, _scratch: scratch };
        if let Some(run) = &self.run {
            input.require_run(run)?;
            input.commits.retain(|commit| commit.key.run_name == *run);
        }
        Ok(input)
    }
}

impl Input {
    pub fn session(&self) -> anyhow::Result<Session> {
        let session = Session::over(&self.lake, self.commits.clone())?;
        session.limit_memory(self.memory_bytes())?;
        Ok(session)
    }

    pub fn memory_bytes(&self) -> u64 {
        self.memory.bytes().unwrap_or_else(crate::available_memory)
    }

    /// The rows that the captures have in a table.
    pub fn rows(&self, table: &str) -> u64 {
        self.commits.iter().filter_map(|commit| commit.tables.get(table)).map(|file| file.rows).sum()
    }

    /// The captures' runs, by name.
    pub fn runs(&self) -> Vec<&str> {
        Vec::from_iter(BTreeSet::from_iter(self.commits.iter().map(|commit| commit.key.run_name.as_str())))
    }

    pub fn require_run(&self, run: &RunName) -> anyhow::Result<()> {
        let runs = self.runs();
        if runs.contains(&run.as_str()) { Ok(()) } else { bail!(suggest("run", run.as_str(), runs)) }
    }

    pub fn require_rank(&self, rank: Option<i32>) -> anyhow::Result<()> {
        match rank {
            Some(rank) if self.commits.iter().all(|commit| commit.key.rank_id != Some(rank)) => {
                bail!("no capture has rank {rank}")
            }
            _ => Ok(()),
        }
    }
}

impl Settings {
    pub fn apply(&self, session: &Session) -> anyhow::Result<()> {
        Ok(self.settings.iter().try_for_each(|(name, value)| session.set(name, value))?)
    }
}
