//! `kernel_details.csv` or `op_summary.csv`, and `task_time.csv`.

use npulake_format::exported::{CommName, Kind};
use npulake_schemas::{CommOp, Texts};

use super::files::Files;
use super::sheet::{Column, Row, Sheet};
use super::work::Work;
use crate::activity::{Operator, Task};
use crate::diagnostics::Account;
use crate::output::Output;
use crate::sources::exported::{Description, Metric, known, metric_group, task_key};
use crate::sources::times::span;

const DEVICE: &str = "device_id";

enum Listed {
    Task(Task),
    Collective(Box<CommOp>),
}

/// Describes the kernels and collectives that `work` has, and adds the rest. Returns the metric group.
pub(super) fn read(files: &Files, device: u16, work: &mut Work, out: &Output) -> Option<&'static str> {
    let (mut tasks, mut collectives, mut group) = (Vec::new(), Vec::new(), None);
    for file in files.of(&[Kind::KernelDetails, Kind::OpSummary]) {
        let Some(sheet) = Sheet::open(file, "Start Time(us)|Task Start Time(us)", out) else { continue };
        group = group.or(metric_group(&sheet.header().names));
        for listed in read_sheet(sheet, file.device().unwrap_or(device), work, &out.texts) {
            match listed {
                Listed::Task(task) => tasks.push(task),
                Listed::Collective(op) => collectives.push(*op),
            }
        }
    }
    work.merge_collectives(collectives);
    work.merge_tasks(tasks, |known, listed| {
        known.key = if listed.key.context().is_some() { listed.key } else { known.key };
        known.model = known.model.or(listed.model);
        (known.operator, known.pmu, known.step) = (listed.operator, listed.pmu, listed.step);
    });
    group
}

fn read_sheet(sheet: Sheet, sole_device: u16, work: &mut Work, texts: &Texts) -> Vec<Listed> {
    let [name, duration] = ["Name|Op Name", "Duration(us)|Task Duration(us)"].map(|names| sheet.needed(names));
    let [device, model, step, blocks, mix_blocks] =
        sheet.columns([DEVICE, "model id", "step id", "block num|block dim", "mix block num|mix block dim"]);
    let ids = sheet.columns(["stream id", "task id", "context id"]);
    let words = sheet.columns(["type|op type", "accelerator core|task type", "op state", "hf32 eligible"]);
    let inputs = sheet.columns(["input shapes", "input data types", "input formats"]);
    let outputs = sheet.columns(["output shapes", "output data types", "output formats"]);
    let metric = |(index, name): (usize, &String)| Some((Column(Some(index)), Metric::of_column(name, texts)?));
    let metrics: Vec<(Column, Metric)> = sheet.header().names.iter().enumerate().filter_map(metric).collect();

    let mut cache = texts.cache();
    sheet.collect(|row, account| {
        let (start, end) = span_of(row, duration, account)?;
        let task = Task {
            start,
            end,
            key: task_key(ids.map(|id| row.integer(id))),
            device: known(row.integer(device)).unwrap_or(sole_device),
            model: known(row.integer(model)),
            step: known(row.integer(step)),
            ..Task::default()
        };
        let mut text = |column| row.bytes(column).map(|cell| cache.intern(cell));
        let (name, [op_type, core_type, state, hf32]) = (text(name), words.map(&mut text));
        let core = core_type.map_or("", |core| &texts[core]);
        if let Some(name) = name.filter(|&name| task.key.task().is_none() && is_collective(&texts[name], core)) {
            return Some(Listed::Collective(Box::new(CommOp { name, op_type, ..collective(&task) })));
        }
        // Without operator information the list has every task, and no names.
        if name.is_none() && core.ends_with("_SQE") && core != "DSA_SQE" {
            return Some(Listed::Task(Task { hardware_type: core_type, ..task }));
        }
        let description = Description {
            name,
            op_type,
            core_type,
            state,
            hf32,
            blocks: known(row.integer(blocks)),
            mix_blocks: known(row.integer(mix_blocks)),
            inputs: inputs.map(&mut text),
            outputs: outputs.map(&mut text),
            ..Description::default()
        };
        let operator = Some(work.operators.add(description, texts));
        let mut pmu = None;
        for (metric, value) in metrics.iter().filter_map(|&(column, metric)| Some((metric, row.real(column)?))) {
            work.measurements.set(&mut pmu, metric, value);
        }
        Some(Listed::Task(Task { operator, pmu, ..task }))
    })
}

fn span_of(row: &Row, duration: Column, account: &Account) -> Option<(i64, i64)> {
    span(row.time_ns, row.time_ns.zip(row.nanoseconds(duration)).and_then(|(start, ns)| start.checked_add(ns)), account)
}

/// The kernels that a collective runs as have its kind of core, but no numbered name.
fn is_collective(name: &str, core: &str) -> bool {
    let is_kernel = || Operator::names_communication(name);
    matches!(core, "HCCL" | "COMMUNICATION") && !is_kernel()
        || name.starts_with("hcom_") && CommName::parse(name).is_some()
}

fn collective(task: &Task) -> CommOp {
    let (model_id, step_id) = (task.model.map(i64::from), task.step.map(i64::from));
    CommOp {
        device_id: task.device.into(),
        start_ns: task.start,
        end_ns: task.end,
        model_id,
        step_id,
        ..CommOp::default()
    }
}

pub(super) fn read_task_times(files: &Files, device: u16, work: &mut Work, out: &Output) {
    let mut tasks = Vec::new();
    for file in files.of(&[Kind::TaskTime]) {
        let Some(sheet) = Sheet::open(file, "task_start(us)", out) else { continue };
        let [duration, kind] = ["task_time(us)", "kernel_type"].map(|name| sheet.needed(name));
        let [own_device, name, stream, id] = sheet.columns([DEVICE, "kernel_name", "stream_id", "task_id"]);
        let mut cache = out.texts.cache();
        tasks.extend(sheet.collect(|row, account| {
            let (start, end) = span_of(row, duration, account)?;
            let key = task_key([row.integer(stream), row.integer(id), None]);
            let device = known(row.integer(own_device)).or(file.device()).unwrap_or(device);
            let [name, kind] = [name, kind].map(|column| row.bytes(column).map(|cell| cache.intern(cell)));
            let task = Task { start, end, key, device, binary_name: name, ..Task::default() };
            Some(work.classify(task, name, kind, &out.texts))
        }));
    }
    work.merge_tasks(tasks, |_, _| {});
}
