//! Converts many captures into a lake, committing each on its own.

use std::collections::{BTreeMap, HashMap};
use std::num::NonZero;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use npulake_convert::{Capture, Options, Status};
use npulake_lake::{CaptureKey, Commit, Lake, Origin, RunName};

/// How to convert.
#[derive(Debug, Clone, Default)]
pub struct Batch {
    /// The run that the captures join.
    pub run: RunName,
    /// The number of threads; by default, one per core.
    pub jobs: Option<NonZero<usize>>,
    /// Whether to convert captures that are unchanged, or have shrunk.
    pub force: bool,
    /// The choices that change the tables.
    pub options: Options,
}

/// What became of one capture.
#[derive(Debug, Clone)]
pub struct Report {
    /// Its run, id and rank.
    pub key: CaptureKey,
    /// Where it lies.
    pub path: PathBuf,
    /// Its size.
    pub input_bytes: u64,
    /// What was done to the lake.
    pub action: Action,
    /// How much of it the lake has.
    pub status: Status,
    /// What is lost, in one line.
    pub problem: Option<String>,
    /// Its streams that have no decoder.
    pub not_decoded: Vec<String>,
    /// The rows that the lake has of it, by table.
    pub rows: BTreeMap<String, u64>,
    /// The size of its files in the lake.
    pub lake_bytes: u64,
}

/// What a batch did with a capture.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Action {
    /// It committed a new generation.
    Converted,
    /// The lake was up to date.
    Unchanged,
    /// It left the lake as it was, for the reason in [`Report::problem`].
    Refused,
}

/// Why a batch could not start.
#[derive(Debug, thiserror::Error)]
#[error("cannot start the threads: {0}")]
pub struct BatchError(#[from] rayon::ThreadPoolBuildError);

impl Batch {
    /// Converts the captures, in parallel across them and within each. One that fails never stops
    /// the others. `done` hears of each as it finishes; the reports are in the captures' order.
    pub fn run(
        &self,
        captures: &[Capture],
        lake: &Lake,
        done: impl Fn(&Report) + Sync,
    ) -> Result<Vec<Report>, BatchError> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(self.jobs.map_or(0, NonZero::get)).build()?;
        let mut owners: HashMap<&str, &Path> = HashMap::new();
        for capture in captures {
            owners.entry(capture.id()).or_insert(capture.path());
        }

        // Plain threads feed the pool. A parallel iterator would let a thread that waits inside one
        // capture start another, and so hold any number of them in memory.
        let next = AtomicUsize::new(0);
        let reports: Vec<OnceLock<Report>> = captures.iter().map(|_| OnceLock::new()).collect();
        let feed = || {
            let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            for (capture, slot) in indices.map_while(|index| captures.get(index).zip(reports.get(index))) {
                done(slot.get_or_init(|| pool.install(|| self.report(capture, owners[capture.id()], lake))));
            }
        };
        thread::scope(|scope| {
            (0..pool.current_num_threads().min(captures.len())).for_each(|_| drop(scope.spawn(feed)))
        });
        Ok(reports.into_iter().filter_map(OnceLock::into_inner).collect())
    }

    fn report(&self, capture: &Capture, owner_of_id: &Path, lake: &Lake) -> Report {
        let fingerprint = capture.fingerprint(&self.options);
        let mut report = Report {
            key: CaptureKey { run_name: self.run.clone(), rank_id: capture.rank(), capture_id: capture.id().into() },
            path: capture.path().into(),
            input_bytes: fingerprint.input_bytes,
            action: Action::Refused,
            status: Status::Failed,
            problem: None,
            not_decoded: Vec::new(),
            rows: BTreeMap::new(),
            lake_bytes: 0,
        };
        let result = if owner_of_id == capture.path() {
            let convert = AssertUnwindSafe(|| self.convert(capture, fingerprint.generation, lake, &mut report));
            panic::catch_unwind(convert)
                .unwrap_or_else(|_| Err("npulake hit a bug in this capture; please report it".into()))
        } else {
            Err(format!(
                "it has the same host, process, rank and start as {}; convert one into another --run",
                owner_of_id.display()
            ))
        };
        match result {
            Ok(commit) => Report {
                problem: commit.origin.problem,
                lake_bytes: commit.tables.values().map(|file| file.bytes).sum(),
                rows: commit.tables.into_iter().map(|(table, file)| (table, file.rows)).collect(),
                ..report
            },
            Err(problem) => {
                Report { action: Action::Refused, status: Status::Failed, problem: Some(problem), ..report }
            }
        }
    }

    fn convert(
        &self,
        capture: &Capture,
        generation: String,
        lake: &Lake,
        report: &mut Report,
    ) -> Result<Commit, String> {
        let former = lake
            .commit_of(&report.key)
            .unwrap_or_default()
            .filter(|former| !self.force && !former.origin.is_failed && lake.is_whole(former));
        match &former {
            Some(former) if former.origin.generation == generation => {
                report.action = Action::Unchanged;
                report.status = if former.origin.problem.is_some() { Status::Partial } else { Status::Complete };
                return Ok(former.clone());
            }
            Some(former) if former.origin.input_bytes > report.input_bytes => {
                let (was, is) = (former.origin.input_bytes, report.input_bytes);
                return Err(format!(
                    "it has shrunk from {was} to {is} bytes, so the lake keeps what it has; --force replaces that"
                ));
            }
            _ => {}
        }

        let transaction = lake.begin(report.key.clone()).map_err(|error| error.to_string())?;
        let outcome = capture.convert(&self.options, &transaction);
        let outcome = outcome.map_err(|error| format!("cannot write to {}: {error}", lake.root().display()))?;
        let is_failed = outcome.status == Status::Failed;
        if is_failed && former.is_some() {
            return Err(format!("{}; the lake keeps what it has", outcome.problem.unwrap_or_default()));
        }
        (report.action, report.status, report.not_decoded) = (Action::Converted, outcome.status, outcome.not_decoded);
        let origin = Origin { generation, input_bytes: report.input_bytes, problem: outcome.problem, is_failed };
        transaction.commit(origin).map_err(|error| error.to_string())
    }
}
