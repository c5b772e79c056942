//! Writes one 910B capture, as the runtime and the device would report each event.

mod collective;
mod kernel;
mod metadata;
mod samplers;
mod slices;
mod torch;

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use npulake_format::device::{IdMode, IdWords, StarsHeader, StarsLog, TaskFlip, TsHeader, TsRecord};
use npulake_format::host::{
    ACL_FAMILIES, ApiRecord, Header, Level, MAGIC, RUNTIME_TYPES, StreamSpec, TaskTrack, dictionary,
};
use npulake_format::{IntoBytes, hccl};

use self::metadata::Process;
use self::slices::Slices;
use crate::Job;
use crate::events::{START_NS, Step, TICK_NS, Work};

const LAST_TASK_ID: u16 = 65534;

/// Writes a rank's capture into `directory`, and returns its `PROF_*` directory.
pub(crate) fn write(directory: &Path, job: &Job, rank: u32, steps: &[Step]) -> io::Result<PathBuf> {
    let wrapper = directory.join(format!("generated-{}_{rank}_20260101000000000_ascend_pt", job.host_of(rank)));
    let mut capture = CaptureWriter::new(if job.torch { &wrapper } else { directory }, job, rank)?;
    if job.torch {
        torch::write(&wrapper, job, &capture.process, steps)?;
    }
    for step in steps {
        for launch in &step.launches {
            capture.thread = capture.process.cann_thread + launch.variant.thread_offset;
            match &launch.work {
                Work::Kernel(operator) => capture.kernel(operator, launch)?,
                Work::Collective(collective) => capture.collective(collective, launch)?,
            }
        }
        capture.thread = capture.process.cann_thread;
        capture.call("aclrtSynchronizeStream", step.synchronising.clone())?;
    }
    let end_ns = steps.last().map_or(START_NS, |step| step.synchronising.end) + 100_000;
    if let Some(interval) = job.sample_every {
        capture.sample(interval, end_ns)?;
    }
    capture.finish(end_ns)
}

struct CaptureWriter<'a> {
    job: &'a Job,
    path: PathBuf,
    process: Process,
    /// The thread whose calls are being written.
    thread: u32,
    id_mode: IdMode,
    host: Slices,
    device: Slices,
    next_task_ids: BTreeMap<u16, u16>,
    hashes: BTreeMap<u64, String>,
    types: BTreeMap<(Level, &'static str), u32>,
    random: Rng,
}

impl<'a> CaptureWriter<'a> {
    fn new(directory: &Path, job: &'a Job, rank: u32) -> io::Result<Self> {
        let mut random = Rng::with_seed(job.seed ^ u64::from(rank + 1) << 32);
        let process = Process::new(job, rank, &mut random);
        let device = process.device;
        let path = directory.join(format!("PROF_{:06}_20260101000000000_{:08}SYNTHETC", rank + 1, process.pid));
        let mut this = Self {
            host: Slices::new(path.join("host/data"), None, job.slice_bytes)?,
            device: Slices::new(path.join(format!("device_{device}/data")), Some(device), job.slice_bytes)?,
            path,
            thread: process.cann_thread,
            process,
            id_mode: if job.expanded_ids { IdMode::Expanded } else { IdMode::Plain },
            job,
            next_task_ids: BTreeMap::new(),
            hashes: BTreeMap::new(),
            types: BTreeMap::from([((Level::NODE, "launch"), 5), ((Level::COMMUNICATION, "master"), hccl::MASTER)]),
            random,
        };
        let header = this.header(Level::RUNTIME, 804, START_NS);
        this.host.append(
            StreamSpec::STREAM,
            StreamSpec { header, expanded: job.expanded_ids.into(), ..Default::default() }.as_bytes(),
        )?;
        Ok(this)
    }

    /// An ACL call.
    fn call(&mut self, name: &'static str, time: Range<i64>) -> io::Result<()> {
        self.api(Level::ACL, name, 0, time)
    }

    /// Closes the capture and returns its path.
    fn finish(mut self, end_ns: i64) -> io::Result<PathBuf> {
        for (hash, text) in &self.hashes {
            self.host.append(dictionary::HASHES, format!("{hash}:{text}\n").as_bytes())?;
        }
        for ((Level(level), name), kind) in self.types {
            self.host.append(dictionary::TYPES, format!("{level}_{kind}:{name}\n").as_bytes())?;
        }
        self.host.finish()?;
        self.device.finish()?;
        self.process.write_metadata(&self.path, end_ns)?;
        Ok(self.path)
    }

    fn api(&mut self, level: Level, name: &'static str, item: u64, time: Range<i64>) -> io::Result<()> {
        let family = if name.starts_with("aclnn") {
            "ACL_NN"
        } else if name.starts_with("Hccl") {
            "HOST_HCCL"
        } else {
            "ACL_RTS"
        };
        let fresh = ACL_FAMILIES.value(family).unwrap_or_default() << 16 | self.types.len() as u32;
        let kind = *self.types.entry((level, name)).or_insert(fresh);
        let (begin, end) = (self.process.stamp(time.start), self.process.stamp(time.end));
        let record =
            ApiRecord { magic: MAGIC, level, kind, thread: self.thread, begin, end, item, ..Default::default() };
        self.host.append(ApiRecord::STREAM, record.as_bytes())
    }

    fn header(&self, level: Level, kind: u32, time_ns: i64) -> Header {
        Header {
            magic: MAGIC,
            level,
            kind,
            thread: self.thread,
            stamp: self.process.stamp(time_ns),
            ..Default::default()
        }
    }

    fn hash(&mut self, text: &str) -> u64 {
        let hash = dictionary::hash(text);
        self.hashes.entry(hash).or_insert_with(|| text.into());
        hash
    }

    /// Puts a task on a stream at `host_ns`, and returns its id. If ids wrap, both sides report a
    /// flip first: the device just before the task starts at `device_ns`.
    fn submit(&mut self, stream: u16, runtime_type: &'static str, host_ns: i64, device_ns: i64) -> io::Result<u16> {
        let mut task = *self.next_task_ids.entry(stream).or_insert(self.job.first_task_id);
        if task > LAST_TASK_ID {
            self.track(stream, 0, "FLIP_TASK", host_ns - TICK_NS)?;
            let header = TsHeader {
                mode: 1,
                tag: TaskFlip::TAG,
                size: 40,
                tick: self.process.tick(device_ns - TICK_NS),
                ..Default::default()
            };
            self.device.append(TsRecord::STREAM, TaskFlip { header, stream, ..Default::default() }.as_bytes())?;
            task = 1;
        }
        self.next_task_ids.insert(stream, task + 1);
        self.track(stream, task, runtime_type, host_ns)?;
        Ok(task)
    }

    fn track(&mut self, stream: u16, task: u16, runtime_type: &'static str, time_ns: i64) -> io::Result<()> {
        let code = RUNTIME_TYPES
            .value(runtime_type)
            .ok_or_else(|| io::Error::other(format!("no task type {runtime_type}")))?;
        self.types.insert((Level::RUNTIME, runtime_type), code);
        let header = self.header(Level::RUNTIME, 802, time_ns);
        let track = TaskTrack {
            header,
            device_word: self.process.device,
            stream,
            task,
            runtime_type: code.into(),
            ..Default::default()
        };
        self.host.append(TaskTrack::STREAM, track.as_bytes())
    }

    fn log(&mut self, [function, sqe_type]: [u8; 2], ids: IdWords, time_ns: i64, rest: StarsLog) -> io::Result<()> {
        let header = StarsHeader::new(function, self.device.count(StarsLog::STREAM), sqe_type);
        self.device
            .append(StarsLog::STREAM, StarsLog { header, ids, tick: self.process.tick(time_ns), ..rest }.as_bytes())
    }
}
