//! Opens a raw capture. Each directory has its own copy of most metadata, so one that lost a file
//! borrows another's.

use std::path::PathBuf;

use npulake_format::Chip;
use npulake_format::device::IdMode;
use npulake_format::host::StreamSpec;
use npulake_format::metadata::{ClockReading, Json};

use super::about::{chip, level};
use super::clock::Clock;
use super::dictionary::Dictionary;
use super::directory::{Device, Directory};
use super::prof_folder::{Metadata, Part, ProfFolder};
use super::stream::Streams;
use crate::diagnostics::Ledger;
use crate::folder::name_of;
use crate::output::Output;

/// The host counter's rate that means "stamps are monotonic nanoseconds".
const NO_COUNTER_MHZ: f64 = 1000.0;

/// A raw capture, opened.
#[derive(Debug)]
pub(crate) struct Recording {
    /// The `PROF_*` directory.
    pub path: PathBuf,
    pub chip: Chip,
    /// At level 0 operators have names and times only.
    pub is_level_0: bool,
    /// Whether host and devices both mark each wrap of a stream's task ids.
    pub has_flips: bool,
    pub host: Directory,
    pub devices: Vec<Device>,
    pub dictionary: Dictionary,
}

impl Recording {
    pub(super) fn open(folder: &ProfFolder, out: &Output) -> Result<Self, String> {
        let all: Vec<Metadata> = folder.parts.iter().map(Part::metadata).collect();
        let mut openers: Vec<Opener> =
            folder.parts.iter().zip(&all).map(|(part, own)| Opener::new(part, own, &all, &out.ledger)).collect();
        if openers.is_empty() || openers.iter().any(|opener| opener.streams.has_pre_2022_names()) {
            return Err("the JOB* layout of before 2022 is not supported".into());
        }
        let host = if openers[0].part.device.is_none() {
            openers.remove(0).host()?
        } else {
            openers[0].stand_in_for_host()?
        };

        let chip = chip(&host.info).ok_or("info.json has no platform_version")?;
        if chip == Chip::NANO {
            return Err("the nano chip (platform_version 9) is not supported".into());
        }
        let spec = host.stream(StreamSpec::STREAM).records(|spec: &StreamSpec| Some(spec.expanded));
        let id_mode = if spec.first() == Some(&1) { IdMode::Expanded } else { IdMode::Plain };
        let devices = openers.into_iter().filter_map(|opener| {
            let account = opener.name.clone();
            let lost = |why| out.ledger.open(account, 0).damage(format!("its data is left out: {why}"));
            opener.device(chip, id_mode).map_err(lost).ok()
        });
        Ok(Self {
            path: folder.path.clone(),
            chip,
            is_level_0: level(&host.sample) == Some(0),
            has_flips: chip.reports_flips(host.info.number("drvVersion").unwrap_or(0)),
            devices: devices.collect(),
            dictionary: Dictionary::read(&host, out),
            host,
        })
    }
}

struct Opener<'a> {
    name: String,
    part: &'a Part,
    own: &'a Metadata,
    all: &'a [Metadata],
    streams: Streams,
    ledger: &'a Ledger,
}

impl<'a> Opener<'a> {
    fn new(part: &'a Part, own: &'a Metadata, all: &'a [Metadata], ledger: &'a Ledger) -> Self {
        let name = name_of(&part.path).to_owned();
        let streams = Streams::list(&part.path.join("data"), &format!("{name}/data"), ledger);
        Self { name, part, own, all, streams, ledger }
    }

    fn host(self) -> Result<Directory, String> {
        // The delay leads to a device's reading, so it does not come along when that is borrowed.
        let reading = self.borrow("host_start.log", |files| &files.host_reading);
        let directory = self.directory(reading.map(|reading| ClockReading { delay_ticks: 0, ..reading }))?;
        if let Err(why) = &self.own.end_ns {
            self.ledger.open("host/end_info", 0).damage(format!("{why}, so the process died or is still recording"));
        }
        Ok(Directory { streams: self.streams, ..directory })
    }

    fn stand_in_for_host(&self) -> Result<Directory, String> {
        self.ledger.open("host", 0).damage("is missing, so there are no calls and tasks have no names");
        self.directory(self.own.host_reading.clone())
    }

    fn device(self, chip: Chip, id_mode: IdMode) -> Result<Device, String> {
        chip.scheduler().ok_or_else(|| format!("{chip} is unknown"))?;
        let host_reading = self.own.host_reading.clone().map_err(|why| format!("host_start.log {why}"))?;
        let own_reading = self.own.device_reading.clone().map_err(|why| format!("dev_start.log {why}"))?;
        let mut directory = self.directory(Ok(host_reading))?;
        if directory.info.value("DeviceInfo/0").is_none() {
            let why = self.own.info.as_ref().err().map_or("has no DeviceInfo", String::as_str);
            let sibling =
                self.all.iter().flat_map(|files| &files.info).find(|info| info.value("DeviceInfo/0").is_some());
            directory.info = sibling.ok_or_else(|| format!("info.json {why}"))?.clone();
        }
        let (monotonic, mhz) = (self.monotonic()?, host_mhz(&directory.info));
        let started_ns =
            exchange_ns(monotonic, mhz, host_reading).ok_or("info.json has an impossible CPU Frequency")?;
        let ticks = directory.info.number("DeviceInfo/0/hwts_frequency");
        let ticks = ticks.and_then(|mhz| Clock::counter(mhz, own_reading.counter, started_ns));
        Ok(Device {
            id: self.part.device.unwrap_or_default(),
            chip,
            id_mode,
            ticks: ticks.ok_or("info.json has no hwts_frequency")?,
            monotonic: Clock::nanoseconds(own_reading.monotonic_ns, started_ns),
            elapsed: Clock::microseconds_since(started_ns),
            directory: Directory { streams: self.streams, ..directory },
        })
    }

    /// The directory, but for its streams.
    fn directory(&self, host_reading: Result<ClockReading, String>) -> Result<Directory, String> {
        let info = self.borrow("info.json", |files| &files.info)?;
        let monotonic = self.monotonic()?;
        let stamps = match host_mhz(&info) {
            NO_COUNTER_MHZ => monotonic,
            mhz => {
                let reading = host_reading?;
                let origin_ns = exchange_ns(monotonic, mhz, reading);
                origin_ns
                    .and_then(|ns| Clock::counter(mhz, reading.counter, ns))
                    .ok_or("info.json has an impossible CPU Frequency")?
            }
        };
        let sample = self.borrow("sample.json", |files| &files.sample).unwrap_or_else(|why| {
            self.ledger.open(&self.name, 0).damage(format!("{why}, so the profiler's settings are unknown"));
            Json::default()
        });
        let start_ns = monotonic.origin_ns();
        let end_ns = self.own.end_ns.clone().ok().filter(|&end_ns| end_ns >= start_ns);
        let (streams, strays) = (Streams::default(), self.ledger.strays.clone());
        Ok(Directory { info, sample, start_ns, end_ns, stamps, host_monotonic: monotonic, streams, strays })
    }

    /// The host's monotonic clock, with its origin at the start of the recording.
    fn monotonic(&self) -> Result<Clock, String> {
        let (unix_ns, monotonic_ns) = self.borrow("start_info", |files| &files.start)?;
        Ok(Clock::nanoseconds(monotonic_ns, unix_ns))
    }

    /// This directory's copy of a file, or else another's.
    fn borrow<T: Clone>(&self, file: &str, pick: impl Fn(&Metadata) -> &Result<T, String>) -> Result<T, String> {
        pick(self.own).clone().or_else(|why| {
            let path = format!("{}/{file}", self.name);
            let copy =
                self.all.iter().find_map(|files| pick(files).clone().ok()).ok_or_else(|| format!("{path} {why}"))?;
            self.ledger.open(path, 0).remark(format!("{why}, so another directory's copy stands in"));
            Ok(copy)
        })
    }
}

fn host_mhz(info: &Json) -> f64 {
    info.number("CPU/0/Frequency").filter(|&mhz| mhz != 0.0).unwrap_or(NO_COUNTER_MHZ)
}

/// The Unix time at which host and device compared their clocks.
fn exchange_ns(monotonic: Clock, host_mhz: f64, reading: ClockReading) -> Option<i64> {
    Some(Clock::counter(host_mhz, 0, monotonic.ns(reading.monotonic_ns))?.ns(reading.delay_ticks))
}
