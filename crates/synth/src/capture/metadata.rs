//! A generated machine's clocks, and the metadata files that state them.

use std::path::Path;
use std::{fs, io};

use fastrand::Rng;
use serde_json::json;

use crate::Job;
use crate::events::{START_NS, TICK_NS};

pub(super) const CORE_MHZ: u64 = 1800;
pub(super) const CUBE_CORES: u16 = 20;

/// One process, and what its clocks read when the recording began.
pub(super) struct Process {
    pub rank: u32,
    pub host: u32,
    pub device: u16,
    pub pid: u32,
    /// The thread that calls CANN.
    pub cann_thread: u32,
    pub level: u32,
    /// How far its Unix clock is ahead of the true one.
    clock_offset_ns: i64,
    monotonic: u64,
    host_counter: u64,
    device_counter: u64,
}

impl Process {
    pub fn new(job: &Job, rank: u32, random: &mut Rng) -> Self {
        let mut reading = || random.u64(1 << 40..1 << 46);
        let (monotonic, host_counter, device_counter) = (reading(), reading(), reading());
        Self {
            rank,
            host: job.host_of(rank),
            device: (rank % job.ranks_per_host) as u16,
            pid: 20_000 + rank,
            cann_thread: if job.torch { 60_000 } else { 20_000 } + rank,
            level: job.level,
            clock_offset_ns: job.clock_offset_ns(rank),
            monotonic,
            host_counter,
            device_counter,
        }
    }

    pub fn stamp(&self, unix_ns: i64) -> u64 {
        self.host_counter.wrapping_add_signed((unix_ns - START_NS) / (TICK_NS / 2))
    }

    pub fn tick(&self, unix_ns: i64) -> u64 {
        self.device_counter.wrapping_add_signed((unix_ns - START_NS) / TICK_NS)
    }

    pub fn write_metadata(&self, capture: &Path, end_ns: i64) -> io::Result<()> {
        let npu = json!({
            "id": self.device, "hwts_frequency": "50.000000", "aic_frequency": CORE_MHZ.to_string(),
            "aiv_frequency": CORE_MHZ.to_string(), "ai_core_num": CUBE_CORES, "aiv_num": 2 * CUBE_CORES,
        });
        let sample = json!({
            "prof_level": format!("level{}", self.level),
            "ai_core_profiling": "on", "ai_core_profiling_mode": "task-based", "aiv_profiling_mode": "task-based",
            "ai_core_metrics": "PipeUtilizationExct", "ai_core_profiling_events": "0x416,0x417,0x9,0x302,0xc,0x303,0x54,0x55",
            "aiv_metrics": "PipeUtilization", "aiv_profiling_events": "0x8,0xa,0x9,0xb,0xc,0xd,0x54,0x55",
        });
        let reading = |counter: u64| format!("clock_monotonic_raw: {}\ncntvct: {counter}\n", self.monotonic);
        let moment = |key: &str, unix_ns: i64| {
            let monotonic = self.monotonic.wrapping_add_signed(unix_ns - START_NS);
            json!({key: ((unix_ns + self.clock_offset_ns) / 1000).to_string(), "clockMonotonicRaw": monotonic.to_string()}).to_string()
        };

        let device = (format!("device_{}", self.device), format!(".{}", self.device), vec![npu]);
        for (directory, suffix, npus) in [("host".into(), String::new(), Vec::new()), device] {
            let directory = capture.join(directory);
            let write = |name: &str, text: String| fs::write(directory.join(format!("{name}{suffix}")), text);
            if !npus.is_empty() {
                write("dev_start.log", reading(self.device_counter))?;
            }
            let info = json!({
                "version": "1.0", "platform_version": "5", "drvVersion": 467_992, "rank_id": self.rank,
                "hostname": format!("generated-{}", self.host), "pid": self.pid.to_string(), "pid_name": "python",
                "CPU": [{"Frequency": "100.000000"}], "DeviceInfo": npus,
            });
            write("info.json", info.to_string())?;
            write("start_info", moment("collectionTimeBegin", START_NS))?;
            write("end_info", moment("collectionTimeEnd", end_ns))?;
            write("host_start.log", format!("[Host]\n{}cntvct_diff: 0\n", reading(self.host_counter)))?;
            fs::write(directory.join("sample.json"), sample.to_string())?;
        }
        Ok(())
    }
}
