//! Writes one 910B capture, as the runtime and the device would report each event.

mod kernel;
mod metadata;
mod slices;

use std::collections::BTreeMap;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use npulake_format::IntoBytes;
use npulake_format::device::{IdMode, IdWords, StarsHeader, StarsLog, TaskFlip, TsHeader, TsRecord};
use npulake_format::host::{ApiRecord, Header, Level, MAGIC, RUNTIME_TYPES, StreamSpec, TaskTrack, dictionary};

pub(crate) use self::kernel::KernelRun;
use self::metadata::Process;
pub(crate) use self::metadata::TICK_NS;
use self::slices::Slices;
use crate::Job;

const LAST_TASK_ID: u16 = 65534;
const ACL_RTS: u32 = 3;
const ACL_NN: u32 = 5;

pub(crate) struct CaptureWriter {
    path: PathBuf,
    process: Process,
    id_mode: IdMode,
    host: Slices,
    device: Slices,
    first_task_id: u16,
    next_task_ids: BTreeMap<u16, u16>,
    hashes: BTreeMap<u64, String>,
    types: BTreeMap<(Level, &'static str), u32>,
    random: Rng,
}

impl CaptureWriter {
    pub fn new(directory: &Path, job: &Job, rank: u32, host: u32, device: u16, mut random: Rng) -> io::Result<Self> {
        let process = Process::new(rank, host, device, job.level, &mut random);
        let path = directory.join(format!("PROF_{:06}_20260101000000000_{:08}SYNTHETC", rank + 1, process.pid));
        let mut this = Self {
            host: Slices::new(path.join("host/data"), None, job.slice_bytes)?,
            device: Slices::new(path.join(format!("device_{device}/data")), Some(device), job.slice_bytes)?,
            path,
            process,
            id_mode: if job.expanded_ids { IdMode::Expanded } else { IdMode::Plain },
            first_task_id: job.first_task_id,
            next_task_ids: BTreeMap::new(),
            hashes: BTreeMap::new(),
            types: BTreeMap::from([((Level::NODE, "launch"), 5)]),
            random,
        };
        let header = this.header(Level::RUNTIME, 804, this.start_ns());
        this.host.append(
            StreamSpec::STREAM,
            StreamSpec { header, expanded: job.expanded_ids.into(), ..Default::default() }.as_bytes(),
        )?;
        Ok(this)
    }

    pub fn start_ns(&self) -> i64 {
        self.process.start_ns
    }

    /// An ACL call.
    pub fn call(&mut self, name: &'static str, time: Range<i64>) -> io::Result<()> {
        self.api(Level::ACL, name, 0, time)
    }

    /// Closes the capture and returns its path.
    pub fn finish(mut self, end_ns: i64) -> io::Result<PathBuf> {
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
        let fresh = (if name.starts_with("aclnn") { ACL_NN } else { ACL_RTS }) << 16 | self.types.len() as u32;
        let kind = *self.types.entry((level, name)).or_insert(fresh);
        let (begin, end) = (self.process.stamp(time.start), self.process.stamp(time.end));
        let record =
            ApiRecord { magic: MAGIC, level, kind, thread: self.process.pid, begin, end, item, ..Default::default() };
        self.host.append(ApiRecord::STREAM, record.as_bytes())
    }

    fn header(&self, level: Level, kind: u32, time_ns: i64) -> Header {
        Header {
            magic: MAGIC,
            level,
            kind,
            thread: self.process.pid,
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
        let mut task = *self.next_task_ids.entry(stream).or_insert(self.first_task_id);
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

    fn log(&mut self, function: u8, ids: IdWords, time_ns: i64, rest: StarsLog) -> io::Result<()> {
        let header = StarsHeader::new(function, self.device.count(StarsLog::STREAM), 0);
        self.device
            .append(StarsLog::STREAM, StarsLog { header, ids, tick: self.process.tick(time_ns), ..rest }.as_bytes())
    }
}
