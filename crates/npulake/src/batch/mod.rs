//! Converts many captures into a lake, committing each on its own.

mod budget;
mod report;
mod shard;

use std::collections::HashMap;
use std::fmt::Display;
use std::num::NonZero;
use std::panic::{self, AssertUnwindSafe};
use std::path::Path;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use npulake_convert::{Capture, Fingerprint, Options, Status};
use npulake_lake::{CaptureKey, Commit, Inventory, Lake, Origin, RunName};
use rayon::ThreadPool;

use self::budget::Budget;
pub use self::budget::available_memory;
pub use self::report::{Action, Report};
pub use self::shard::{Shard, ShardError};

/// More captures at once would only use up the open files that a process may have.
const MAX_CONVERTING: usize = 128;
/// The captures that may wait for the disk or the network meanwhile. They share their waits.
const COMMITTING: usize = 8;

/// How to convert.
#[derive(Debug, Clone, Default)]
pub struct Batch {
    /// The run that the captures join.
    pub run: RunName,
    /// The number of threads; by default, one per core.
    pub jobs: Option<NonZero<usize>>,
    /// The bytes within which the captures that run at once should stay; by default,
    /// [`available_memory`]. A capture that needs more runs alone.
    pub memory_limit: Option<u64>,
    /// The share of the captures that this machine converts.
    pub shard: Shard,
    /// Whether to convert captures that are unchanged, or have shrunk.
    pub force: bool,
    /// The choices that change the tables.
    pub options: Options,
}

/// Why a batch could not start.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)] // The messages say it.
pub enum BatchError {
    #[error("cannot start the threads: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
    #[error(transparent)]
    Lake(#[from] npulake_lake::Error),
}

impl Batch {
    /// Converts the shard's captures, in parallel across them and within each. One that fails never
    /// stops the others. `done` hears of each as it finishes; the reports are in the captures' order.
    pub fn run(
        &self,
        captures: &[Capture],
        lake: &Lake,
        done: impl Fn(&Report) + Sync,
    ) -> Result<Vec<Report>, BatchError> {
        let captures: Vec<&Capture> = captures.iter().filter(|capture| self.shard.holds(capture)).collect();
        let owners: HashMap<&str, &Path> =
            captures.iter().rev().map(|capture| (capture.id(), capture.path())).collect();
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.jobs.map_or(0, NonZero::get)).build()?;
        // With two captures for each thread, one's serial parts leave no core idle.
        let converting = (2 * pool.current_num_threads()).min(MAX_CONVERTING);
        let worker = Worker {
            batch: self,
            lake,
            inventory: lake.prepare(&self.run, &owners.keys().copied().collect())?,
            owners,
            pool,
            budget: Budget::new(self.memory_limit.unwrap_or_else(available_memory), converting),
        };

        // Plain threads feed the pool. A parallel iterator would let a thread that waits inside one
        // capture start another, and so hold any number of them in memory.
        let feeders = (converting + COMMITTING).min(captures.len());
        let next = AtomicUsize::new(0);
        let reports: Vec<OnceLock<Report>> = captures.iter().map(|_| OnceLock::new()).collect();
        let feed = || {
            let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            for (capture, slot) in indices.map_while(|index| captures.get(index).zip(reports.get(index))) {
                done(slot.get_or_init(|| worker.report(capture)));
            }
        };
        thread::scope(|scope| (0..feeders).for_each(|_| drop(scope.spawn(feed))));
        // The captures are committed in any case, and the next batch tries again.
        _ = lake.enrol(&self.run);
        Ok(reports.into_iter().filter_map(OnceLock::into_inner).collect())
    }
}

struct Worker<'a> {
    batch: &'a Batch,
    lake: &'a Lake,
    inventory: Inventory,
    /// The first capture with each id.
    owners: HashMap<&'a str, &'a Path>,
    pool: ThreadPool,
    budget: Budget,
}

impl Worker<'_> {
    fn report(&self, capture: &Capture) -> Report {
        let key =
            CaptureKey { run_name: self.batch.run.clone(), rank_id: capture.rank(), capture_id: capture.id().into() };
        let fingerprint = capture.fingerprint(&self.batch.options);
        let report = Report::new(key.clone(), capture.path().into(), fingerprint.input_bytes);
        let former = self.inventory.get(capture.id()).filter(|former| !former.origin.is_failed);

        let owner = self.owners[capture.id()];
        if owner != capture.path() {
            return report.refused(format!(
                "it has the same host, process, rank and start as {}; convert one into another --run",
                owner.display()
            ));
        }
        match former {
            Some(former) if former.origin.fingerprint == fingerprint.hash && !self.batch.force => {
                report.of(Action::Unchanged, former)
            }
            Some(former) if former.origin.input_bytes > fingerprint.input_bytes && !self.batch.force => {
                let (was, is) = (former.origin.input_bytes, fingerprint.input_bytes);
                report.refused(format!(
                    "it has shrunk from {was} to {is} bytes, so the lake keeps what it has; --force replaces that"
                ))
            }
            _ => match panic::catch_unwind(AssertUnwindSafe(|| {
                self.convert(capture, key, fingerprint, former.is_some())
            })) {
                Ok(Ok((commit, not_decoded))) => Report { not_decoded, ..report.of(Action::Converted, &commit) },
                Ok(Err(problem)) => report.refused(problem),
                Err(_) => report.refused("npulake hit a bug in this capture; please report it".into()),
            },
        }
    }

    /// The commit, and the streams that have no decoder.
    fn convert(
        &self,
        capture: &Capture,
        key: CaptureKey,
        fingerprint: Fingerprint,
        has_former: bool,
    ) -> Result<(Commit, Vec<String>), String> {
        let reservation = self.budget.reserve(fingerprint.memory_bytes);
        let transaction = self.lake.begin(key).map_err(|error| error.to_string())?;
        let outcome = self.pool.install(|| capture.convert(&self.batch.options, &transaction));
        drop(reservation);

        let cannot_write = |error: &dyn Display| format!("cannot write its files for {}: {error}", self.lake);
        let outcome = outcome.map_err(|error| cannot_write(&error))?;
        let is_failed = outcome.status == Status::Failed;
        if is_failed && has_former {
            return Err(format!("{}; the lake keeps what it has", outcome.problem.unwrap_or_default()));
        }
        let origin = Origin {
            fingerprint: fingerprint.hash,
            input_bytes: fingerprint.input_bytes,
            problem: outcome.problem,
            is_failed,
        };
        Ok((transaction.commit(origin).map_err(|error| cannot_write(&error))?, outcome.not_decoded))
    }
}
