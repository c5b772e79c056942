//! The processes and threads of a timeline, and the events that describe them.

use std::collections::BTreeMap;

use parking_lot::Mutex;
use serde_json::{Value, json};

/// What stands for the host in the device bits of a pid.
const HOST: i64 = 31;

pub(super) struct Tracks {
    os_pid: i64,
    processes: Mutex<BTreeMap<i64, Process>>,
}

struct Process {
    name: String,
    label: String,
    sort_index: i64,
    threads: BTreeMap<i64, String>,
}

impl Tracks {
    pub fn new(os_pid: i64) -> Self {
        Self { os_pid, processes: Mutex::default() }
    }

    /// The pid of a process. Viewers take it apart as the vendor puts it together, so it is the
    /// vendor's, unless another process has that already.
    pub fn process(&self, name: &str, label: Option<&str>, sort_index: i64, device: Option<i64>) -> i64 {
        let label = label.map_or_else(|| device.map_or("CPU".into(), |device| format!("NPU {device}")), String::from);
        let mut processes = self.processes.lock();
        let mut pid = self.os_pid << 10 | (sort_index & 31) << 5 | device.unwrap_or(HOST) & 31;
        while processes.get(&pid).is_some_and(|other| (other.name.as_str(), &other.label) != (name, &label)) {
            pid += 1 << 10;
        }
        processes.entry(pid).or_insert_with(|| Process {
            name: name.into(),
            label,
            sort_index,
            threads: BTreeMap::new(),
        });
        pid
    }

    pub fn name_thread(&self, pid: i64, tid: i64, name: &str) {
        if let Some(process) = self.processes.lock().get_mut(&pid) {
            process.threads.entry(tid).or_insert_with(|| name.into());
        }
    }

    /// The metadata events.
    pub fn descriptions(&self) -> Vec<String> {
        let mut events = Vec::new();
        for (pid, process) in self.processes.lock().iter() {
            let mut describe = |name: &str, tid: i64, args: Value| {
                events.push(json!({"name": name, "pid": pid, "tid": tid, "ph": "M", "args": args}).to_string());
            };
            describe("process_name", 0, json!({"name": process.name}));
            describe("process_labels", 0, json!({"labels": process.label}));
            describe("process_sort_index", 0, json!({"sort_index": process.sort_index}));
            for (&tid, name) in &process.threads {
                describe("thread_name", tid, json!({"name": name}));
                describe("thread_sort_index", tid, json!({"sort_index": tid}));
            }
        }
        events
    }
}
