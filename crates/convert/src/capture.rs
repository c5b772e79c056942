//! One capture, and its conversion.

use std::hash::{Hash, Hasher};
use std::io;
use std::path::{Path, PathBuf};

use itertools::Itertools;
use npulake_schemas::{CaptureRow, Sink};
use twox_hash::XxHash64;

use crate::about::About;
use crate::link::{StepRule, link};
use crate::output::Output;
use crate::sources::raw::wrapper;
use crate::sources::{Profile, Source};
use crate::stages;
use crate::strays::Strays;

/// What the buffers of even a small capture take.
const BASE_MEMORY_BYTES: u64 = 32 << 20;

/// One process's recording, in all the forms in which it was found.
#[derive(Debug)]
pub struct Capture {
    id: String,
    path: PathBuf,
    rank: Option<i32>,
    /// The richest first.
    sources: Vec<Box<dyn Source>>,
}

/// The choices that change what a conversion writes.
#[derive(Debug, Clone, Default, Hash)]
pub struct Options {
    /// Defines the steps, in place of those that the capture marks.
    pub steps_from: Option<StepRule>,
}

/// Tells whether a capture needs converting again.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Fingerprint {
    /// A hash of the files' place, names, sizes and times, the options, and the converter's version.
    pub hash: String,
    /// The files' total size.
    pub input_bytes: u64,
    /// The most memory that converting them is expected to take.
    pub memory_bytes: u64,
}

/// How much of a capture was saved.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Status {
    /// All of it.
    Complete,
    /// Some data is lost.
    Partial,
    /// Nothing could be read.
    Failed,
}

/// How a conversion went.
#[derive(Debug, Clone)]
pub struct Outcome {
    /// How much was saved.
    pub status: Status,
    /// What was lost, in one line.
    pub problem: Option<String>,
    /// The streams that npulake has no decoder for.
    pub not_decoded: Vec<String>,
}

/// One pass over a capture's sources.
struct Reading<'a> {
    profile: Profile,
    out: Output<'a>,
    /// Of those that gave something.
    kinds: Vec<&'static str>,
    input_bytes: u64,
}

impl Status {
    /// The value of `captures.status`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Complete => "complete",
            Self::Partial => "partial",
            Self::Failed => "failed",
        }
    }
}

impl Capture {
    pub(crate) fn new(path: PathBuf, sources: Vec<Box<dyn Source>>) -> Self {
        let about = sources.iter().map(|source| source.identity()).fold(About::default(), About::or);
        Self { id: about.capture_id(&path), rank: about.rank, path, sources }
    }

    /// The value of `capture_id`.
    pub fn id(&self) -> &str {
        &self.id
    }

    /// The process's rank in its job.
    pub fn rank(&self) -> Option<i32> {
        self.rank
    }

    /// Where it lies.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Looks at the files without reading them.
    pub fn fingerprint(&self, options: &Options) -> Fingerprint {
        let mut hasher = XxHash64::default();
        (env!("CARGO_PKG_VERSION"), options, &self.path).hash(&mut hasher);
        let (mut input_bytes, mut memory_bytes) = (0, BASE_MEMORY_BYTES);
        for source in &self.sources {
            for stamp in source.stamps() {
                stamp.hash(&mut hasher);
                input_bytes += stamp.bytes;
                memory_bytes = memory_bytes.saturating_add((stamp.bytes / 100).saturating_mul(source.memory_percent()));
            }
        }
        Fingerprint { hash: format!("{:016x}", hasher.finish()), input_bytes, memory_bytes }
    }

    /// Writes all tables. Bad input is part of the outcome; only the sink can fail.
    pub fn convert(&self, options: &Options, sink: &dyn Sink) -> io::Result<Outcome> {
        // A recording may have ended since it was found.
        let about = self.sources.iter().map(|source| source.about()).fold(About::default(), About::or);
        let mut reading = self.read(&about, Strays::default(), sink);
        let strays = Strays::among(&reading.profile, &about, &reading.out);
        if !strays.is_empty() {
            drop(reading);
            reading = self.read(&about, strays, sink);
        }
        let Reading { mut profile, out, kinds, input_bytes } = reading;
        link(&mut profile.activity, options.steps_from.as_ref(), &out);
        stages::run(&profile, &out);
        if let count @ 1.. = out.texts.count_cut() {
            out.ledger.open("names", 0).damage(format!("those longer than 1 MiB are cut: {count}"));
        }
        let framework = wrapper::framework_of(profile.unpacked.as_ref().map_or(&self.path, |it| &it.home), &out.ledger);

        let statement = out.ledger.close();
        let status = match &statement.problem {
            _ if kinds.is_empty() => Status::Failed,
            Some(_) => Status::Partial,
            None => Status::Complete,
        };
        let About { host_name, host_uid, process_id, process_name, chip, level, start_ns, end_ns, .. } = profile.about;
        out.extend(statement.rows);
        out.extend(vec![CaptureRow {
            status: status.name(),
            problem: statement.problem.clone(),
            sources: kinds.iter().unique().join(","),
            framework,
            path: self.path.to_string_lossy().into(),
            host_name,
            host_uid,
            process_id,
            process_name,
            chip,
            profiler_level: level,
            start_ns,
            end_ns,
            input_bytes: input_bytes as i64,
        }]);
        out.finish()?;
        Ok(Outcome { status, problem: statement.problem, not_decoded: statement.not_decoded })
    }

    fn read<'a>(&self, about: &About, strays: Strays, sink: &'a dyn Sink) -> Reading<'a> {
        let (mut profile, mut out) = (Profile::new(about.clone()), Output::new(sink));
        out.ledger.strays = strays;
        let (mut kinds, mut input_bytes) = (Vec::new(), 0);
        for source in &self.sources {
            if source.is_needed(&profile) {
                match source.read(&mut profile, &out) {
                    Ok(()) => kinds.push(source.kind()),
                    Err(refusal) => out.ledger.open(source.kind(), 0).damage(refusal),
                }
            }
            // Its metadata, and the files that it had no use for.
            input_bytes += source.stamps().iter().map(|stamp| stamp.bytes).sum::<u64>();
            if let rest @ 1.. = input_bytes.saturating_sub(out.ledger.bytes()) {
                out.ledger.open(source.kind(), rest).read(0, 0);
            }
        }
        Reading { profile, out, kinds, input_bytes }
    }
}
