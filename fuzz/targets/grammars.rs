//! Every parser of a line, a cell, a name or a framed record, without files: a thousand times quicker
//! than a conversion. The input's first byte chooses the family.

#![no_main]

use std::hint::black_box;

use npulake_convert::StepRule;
use npulake_format::biu::TracedCore;
use npulake_format::exported::{self, CommName, Scalar};
use npulake_format::graph::CapturedOperator;
use npulake_format::host::{ApiRecord, dictionary};
use npulake_format::host_usage::{self, DiskSample, InterfaceCounters, MemorySample, OsCall, ThreadStat};
use npulake_format::metadata::{ClockReading, Json, declared_size};
use npulake_format::samplers::{HccsLine, PerfLine, PortLine, is_heading};
use npulake_format::torch::{
    CallName, GcRecord, MemoryUsage, OldCall, OldModuleCall, Operator, PythonEvent, QueueMark,
};
use npulake_format::{Chip, Record, SliceName, framing, ge_log, marks, memscope, mspti};
use npulake_fuzz::{attempt, init};

/// In the order of `GRAMMARS` in `run.py`.
const FAMILIES: [fn(&[u8]); 8] = [names, sampler_line, log_line, monitor_line, dump_row, timeline, metadata, records];

libfuzzer_sys::fuzz_target!(init: init(), |input: &[u8]| {
    attempt(input, |input| {
        if let Some((&family, bytes)) = input.split_first() {
            FAMILIES[usize::from(family) % FAMILIES.len()](bytes);
        }
    });
});

fn names(bytes: &[u8]) {
    let Ok(name) = str::from_utf8(bytes) else { return };
    black_box((SliceName::parse(name), SliceName::stem(name), exported::FileName::parse(name), CommName::parse(name)));
    black_box((mspti::FileName::parse(name), ge_log::process_of_file(name), Chip::named(name)));
    black_box((
        [TracedCore::TRACES, TracedCore::SAMPLES].map(|it| TracedCore::of_stream(name, it)),
        marks::has_range_tag(name),
    ));
    black_box((dictionary::hash_entry(name), dictionary::type_entry(name), dictionary::hash(name)));
    black_box(exported::parse_micros(bytes).map(|time_ns| exported::rounding_of(bytes, time_ns)));
    // A long pattern would test only `regex`, and slowly.
    black_box((name.len() <= 12 && !name.contains(['{', '\\'])).then(|| name.parse::<StepRule>()));
}

fn sampler_line(bytes: &[u8]) {
    let Ok(line) = str::from_utf8(bytes) else { return };
    black_box((is_heading(line), HccsLine::parse(line), PortLine::parse(line), PerfLine::parse(line)));
    black_box((
        host_usage::sample_time(line),
        host_usage::uptime_ns(line),
        ThreadStat::parse(line),
        MemorySample::parse(line),
    ));
    black_box((DiskSample::start_time(line), DiskSample::is_sample(line), DiskSample::parse(line)));
    black_box((InterfaceCounters::parse(line), OsCall::syscall(line), OsCall::pthread_call(line)));
}

fn log_line(line: &[u8]) {
    black_box(ge_log::Prefix::parse(line));
    if let Some(Ok(message)) = ge_log::Line::parse(line).and_then(|line| ge_log::Message::parse(line.message)) {
        black_box((message.tensor_size(), message.is_model_output(), message.is_on_host()));
    }
}

fn monitor_line(line: &[u8]) {
    black_box((mspti::Record::from_json(line), mspti::Record::from_sample(line), mspti::Report::parse(line)));
}

/// Tabs separate the cells.
fn dump_row(bytes: &[u8]) {
    let Ok(text) = str::from_utf8(bytes) else { return };
    let mut cells = text.split('\t');
    let row = memscope::Row::parse(std::array::from_fn(|_| cells.next().unwrap_or_default()));
    black_box(row.ok().map(|row| row.python_frame()));
}

fn timeline(bytes: &[u8]) {
    let ending = exported::read_events(bytes, |event| {
        black_box((event.ts.and_then(Scalar::nanoseconds), event.first_arg().map(Scalar::text)));
    });
    assert!(ending.unwrap().unreadable_bytes <= bytes.len() as u64);
}

fn metadata(bytes: &[u8]) {
    black_box(
        Json::parse(bytes)
            .ok()
            .map(|json| (json.number::<f64>("CPU/0/Frequency"), json.events("ai_core_profiling_events"))),
    );
    black_box(str::from_utf8(bytes).ok().map(|text| (ClockReading::parse(text), declared_size(text))));
}

fn records(bytes: &[u8]) {
    #[rustfmt::skip]
    let files = [
        Operator::FILE, QueueMark::FILE, MemoryUsage::FILE, PythonEvent::FILE,
        CallName::FILE, OldCall::FILE, OldModuleCall::FILE, GcRecord::FILE,
    ];
    let runs = framing::runs(bytes, 0, ApiRecord::is_framed);
    for ranges in files.map(|file| file.frames(bytes, bytes.len())).into_iter().chain([runs]) {
        assert!(ranges.is_sorted_by(|a, b| a.end <= b.start) && ranges.iter().all(|range| range.end <= bytes.len()));
    }
    black_box(CapturedOperator::size_of_record(bytes).and_then(|size| CapturedOperator::parse(bytes.get(..size)?)));
}
