//! The processes and threads of a timeline, and what their names tell.

use foldhash::HashMap;
use itertools::Itertools;
use npulake_format::exported::{Event, Scalar};

/// msprof's `pid` is the OS's, then five bits of lane and five of device.
const PID_SHIFT: u32 = 10;
const DEVICE_MASK: i64 = 31;
const HARDWARE: &str = "Ascend Hardware";

/// Where an event lies.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Track {
    /// Its place in [`Tracks`].
    pub process: u32,
    pub thread: u32,
}

#[derive(Debug, Default)]
pub(super) struct Tracks {
    processes: Vec<Process>,
    /// By the device in the file's name, as older files number their processes alike, and the `pid`.
    places: HashMap<(Option<u16>, i64), u32>,
    threads: HashMap<Track, String>,
    file_device: Option<u16>,
}

#[derive(Debug, Default)]
struct Process {
    pid: i64,
    name: String,
    device: Option<u16>,
}

impl Tracks {
    pub fn begin_file(&mut self, device: Option<u16>) {
        self.file_device = device;
    }

    #[inline]
    pub fn of(&mut self, event: &Event) -> Track {
        let (pid, device) = (event.pid.and_then(Scalar::number).unwrap_or(0), self.file_device);
        let process = *self.places.entry((device, pid)).or_insert_with(|| {
            self.processes.push(Process { pid, device, name: String::new() });
            self.processes.len() as u32 - 1
        });
        Track { process, thread: event.tid.and_then(Scalar::number).unwrap_or(0) }
    }

    /// Takes note of an `M` event.
    pub fn name(&mut self, track: Track, event: &Event) {
        let text = |name| event.arg(name).map(|text| text.text().into_owned()).unwrap_or_default();
        let process = &mut self.processes[track.process as usize];
        match &*event.name {
            "process_name" => process.name = text("name"),
            "thread_name" => drop(self.threads.insert(track, text("name"))),
            "process_labels" => {
                process.device = text("labels").strip_prefix("NPU ").and_then(|id| id.parse().ok()).or(process.device);
            }
            _ => {}
        }
    }

    pub fn process_name(&self, track: Track) -> &str {
        &self.processes[track.process as usize].name
    }

    pub fn thread_name(&self, track: Track) -> &str {
        self.threads.get(&track).map_or("", String::as_str)
    }

    pub fn device(&self, track: Track) -> u16 {
        self.processes[track.process as usize].device()
    }

    pub fn sole_device(&self) -> Option<u16> {
        self.processes.iter().filter(|it| it.name == HARDWARE).map(Process::device).dedup().exactly_one().ok()
    }

    /// The profiled process.
    pub fn os_process(&self) -> Option<u32> {
        self.processes.iter().filter(|it| [HARDWARE, "CANN"].contains(&&*it.name)).find_map(Process::os_process)
    }
}

impl Process {
    fn os_process(&self) -> Option<u32> {
        u32::try_from(self.pid >> PID_SHIFT).ok().filter(|&pid| pid > 0)
    }

    fn device(&self) -> u16 {
        self.device.or(self.os_process().map(|_| (self.pid & DEVICE_MASK) as u16)).unwrap_or(0)
    }
}
