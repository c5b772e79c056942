//! What torch_npu adds around a capture. The main thread runs Python and the operators, and hands
//! each launch through the task queue to the thread that calls CANN.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::path::Path;
use std::{fs, io};

use npulake_format::IntoBytes;
use npulake_format::host::dictionary::hash;
use npulake_format::torch::{self, CallName, MemoryUsage, OpMark, OpRange, Operator, PythonEvent, QueueMark};
use serde_json::{Map, json};

use super::metadata::Process;
use crate::Job;
use crate::events::{Launch, Role, Step, TICK_NS, Work};

const MICROSECOND: i64 = 1000;
/// The weights and the optimizer's state, which are older than the recording.
const RESIDENT_BYTES: i64 = 1 << 30;
const RESERVED_BYTES: i64 = 2 << 30;
const STEP_FRAME: &str = "train.py(61): train_step";
const LOADER_FRAME: &str = "torch/utils/data/dataloader.py(733): __next__";
const LEAK_FRAME: &str = "metrics.py(17): keep_loss";

pub(super) fn write(wrapper: &Path, job: &Job, process: &Process, steps: &[Step]) -> io::Result<()> {
    let mut framework = Framework {
        process,
        thread_offset: 0,
        files: BTreeMap::new(),
        frames: BTreeSet::new(),
        queued: 0,
        allocated: RESIDENT_BYTES,
        next_address: 1 << 44,
    };
    for (step, number) in steps.iter().zip(1..) {
        let leak = (job.faults.leaking_rank == Some(process.rank)).then_some(job.faults.leak_bytes);
        framework.step(step, number, job.shape.python_depth.into(), leak);
    }
    for name in std::mem::take(&mut framework.frames) {
        CallName { key: hash(&name), name: name.as_bytes() }.write(framework.file(CallName::FILE));
    }
    let directory = wrapper.join(torch::DIRECTORY);
    fs::create_dir_all(&directory)?;
    framework.files.iter().try_for_each(|(name, bytes)| fs::write(directory.join(name), bytes))?;

    let groups = [Role::Tensor, Role::Pipeline, Role::Data, Role::World].map(|role| job.group(role, process.rank));
    let groups = groups.iter().filter(|group| group.size > 1).map(|group| {
        let ranks = Vec::from_iter(group.ranks());
        (
            group.name(),
            json!({"group_name": group.role_name(), "group_rank": group.local(process.rank), "global_ranks": ranks}),
        )
    });
    fs::write(
        wrapper.join("profiler_metadata.json"),
        json!({"parallel_group_info": Map::from_iter(groups)}).to_string(),
    )?;
    let info = json!({"rank_id": process.rank, "start_info": {"syscnt_enable": true, "freq": 100}});
    fs::write(wrapper.join(format!("profiler_info_{}.json", process.rank)), info.to_string())
}

struct Framework<'a> {
    process: &'a Process,
    /// That of the launch which is being written, else 0.
    thread_offset: u32,
    files: BTreeMap<&'static str, Vec<u8>>,
    frames: BTreeSet<String>,
    queued: u64,
    allocated: i64,
    next_address: i64,
}

impl Framework<'_> {
    fn step(&mut self, step: &Step, number: u32, depth: i64, leak: Option<i64>) {
        let whole = step.loading.start..step.synchronising.end + 10 * MICROSECOND;
        self.python(STEP_FRAME, whole.start + MICROSECOND, PythonEvent::CALL);
        let body = step.loading.start + 2 * MICROSECOND..step.synchronising.end;
        let nested = |level: i64| (format!("blocks.py({level}): forward"), level * TICK_NS / 2);
        for (frame, inset) in (0..depth).map(nested) {
            self.python(&frame, body.start + inset, PythonEvent::CALL);
        }
        let loading = body.start + depth * TICK_NS / 2..step.loading.end;
        self.in_frame(LOADER_FRAME, loading, |this, time| {
            this.operator("enumerate(DataLoader)#_SingleProcessDataLoaderIter.__next__", "", time, None)
        });

        // Each output lives until the next operator has used it.
        let mut output = None;
        for launch in &step.launches {
            self.launch(launch, &mut output);
        }
        for (frame, inset) in (0..depth).rev().map(nested) {
            self.python(&frame, body.end - inset, PythonEvent::RETURN);
        }
        let after = body.end;
        output.into_iter().for_each(|block| self.release(block, after));
        if let Some(bytes) = leak {
            self.in_frame(LEAK_FRAME, after + MICROSECOND..after + 8 * MICROSECOND, |this, time| {
                this.allocate(bytes, time.start + MICROSECOND);
                this.operator("aten::clone", "", time, Some(LEAK_FRAME));
            });
        }
        self.python(STEP_FRAME, whole.end - MICROSECOND, PythonEvent::RETURN);
        self.operator(&format!("{}{number}", torch::STEP_PREFIX), "", whole, None);
    }

    fn launch(&mut self, launch: &Launch, output: &mut Option<(i64, i64)>) {
        let at = |micros: i64| launch.call.start + micros * MICROSECOND;
        let (name, task, frame, inputs) = match &launch.work {
            Work::Kernel(operator) => (operator.torch_name, operator.api, operator.frame, operator.inputs),
            Work::Collective(collective) => {
                ("c10d::collective", collective.op_type, "parallel.py(40): communicate", &[][..])
            }
        };
        let (name, frame) = (&launch.variant.name(name), &launch.variant.name(frame));
        let inputs = launch.variant.inputs(inputs);
        let shapes: Vec<String> =
            inputs.iter().map(|shape| shape.iter().map(u32::to_string).collect::<Vec<_>>().join(",")).collect();
        self.queued += 1;
        self.thread_offset = launch.variant.thread_offset;
        self.in_frame(frame, at(-16)..at(-3), |this, time| {
            if let Work::Kernel(operator) = launch.work {
                let block =
                    this.allocate(2 * operator.output.iter().map(|&size| i64::from(size)).product::<i64>(), at(-13));
                output.replace(block).into_iter().for_each(|input| this.release(input, at(-5)));
            }
            this.mark(OpMark::ENQUEUE_START, task, at(-10));
            this.mark(OpMark::ENQUEUE_END, task, at(-7));
            this.operator(name, &shapes.join(";"), time, Some(frame));
        });
        self.mark(OpMark::DEQUEUE_START, task, at(-1));
        self.mark(OpMark::DEQUEUE_END, task, launch.call.end + MICROSECOND);
        self.thread_offset = 0;
    }

    /// A Python call, and what happens a little inside it.
    fn in_frame(&mut self, frame: &str, time: Range<i64>, inside: impl FnOnce(&mut Self, Range<i64>)) {
        self.python(frame, time.start, PythonEvent::CALL);
        inside(self, time.start + MICROSECOND..time.end - MICROSECOND);
        self.python(frame, time.end, PythonEvent::RETURN);
    }

    fn python(&mut self, frame: &str, time_ns: i64, tag: u8) {
        self.frames.insert(frame.into());
        let (time, process, thread) = (self.process.stamp(time_ns), self.process.pid.into(), self.thread().into());
        let event = PythonEvent { time, thread, process, key: hash(frame), tag, ..Default::default() };
        self.file(PythonEvent::FILE).extend(event.as_bytes());
    }

    fn operator(&mut self, name: &str, shapes: &str, time: Range<i64>, frame: Option<&str>) {
        let (start, end, thread) = (self.process.stamp(time.start), self.process.stamp(time.end), self.thread().into());
        let range = OpRange {
            start,
            end,
            sequence_number: -1,
            process: self.process.pid.into(),
            thread,
            end_thread: thread,
            ..Default::default()
        };
        let stack = frame.map(|frame| {
            format!("{frame};model.py(88): forward;model.py(141): forward;{STEP_FRAME};train.py(97): main")
        });
        let shapes = Some(shapes.as_bytes()).filter(|shapes| !shapes.is_empty());
        Operator { range, name: name.as_bytes(), dtypes: None, shapes, stack: stack.as_ref().map(String::as_bytes) }
            .write(self.file(Operator::FILE));
    }

    fn mark(&mut self, category: u64, task: &str, time_ns: i64) {
        let thread = if category < OpMark::DEQUEUE_START {
            self.thread()
        } else {
            self.process.cann_thread + self.thread_offset
        };
        let correlation = if category == OpMark::ENQUEUE_START { 0 } else { self.queued };
        let mark = OpMark {
            time: self.process.stamp(time_ns),
            category,
            correlation,
            thread: thread.into(),
            process: self.process.pid.into(),
            ..Default::default()
        };
        QueueMark { mark, name: task.as_bytes() }.write(self.file(QueueMark::FILE));
    }

    /// Returns the block's address and size.
    fn allocate(&mut self, size: i64, time_ns: i64) -> (i64, i64) {
        let address = self.next_address;
        self.next_address += size;
        self.memory(MemoryUsage::ALLOCATE, address, size, time_ns);
        (address, size)
    }

    fn release(&mut self, (address, size): (i64, i64), time_ns: i64) {
        self.memory(MemoryUsage::FREE, address, -size, time_ns);
    }

    fn memory(&mut self, action: u8, address: i64, size: i64, time_ns: i64) {
        self.allocated += size;
        let usage = MemoryUsage {
            address,
            time: self.process.stamp(time_ns),
            size,
            allocated: self.allocated,
            reserved: RESERVED_BYTES.max(self.allocated),
            active: self.allocated,
            device_type: MemoryUsage::NPU,
            device: self.process.device as i8,
            action,
            thread: self.thread().into(),
            process: self.process.pid.into(),
            ..Default::default()
        };
        usage.write(self.file(MemoryUsage::FILE));
    }

    /// The thread that runs Python.
    fn thread(&self) -> u32 {
        self.process.pid + self.thread_offset
    }

    fn file(&mut self, file: torch::File) -> &mut Vec<u8> {
        self.files.entry(file.name).or_default()
    }
}
