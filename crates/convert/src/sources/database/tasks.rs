//! Calls and tasks, and the tables that say more about a task.

use foldhash::HashMap;
use npulake_format::host::Level;
use npulake_schemas::{DeviceMarker, Text};

use super::tables::{Tables, process_and_thread};
use super::{collectives, framework, markers};
use crate::activity::{Activity, Call, Id, MemoryCopy, Pmu, Task};
use crate::sources::Profile;
use crate::sources::exported::{
    self, Calls, Description, IdMap, Measurements, Metric, Operators, Place, known, metric_group, sort_tasks, task_key,
};
use crate::sources::groups::groups_declared_in;
use crate::sources::sqlite::Value;
use crate::sources::times::span;

/// CANN's side of a database.
pub(super) struct Cann {
    activity: Activity,
    metric_group: Option<&'static str>,
}

/// The ids by which other tables refer to a task.
#[derive(Clone, Copy)]
struct TaskIds {
    global: Option<i64>,
    connection: Option<u32>,
}

/// Finds tasks by `globalTaskId`, which every run of a graph's task shares.
pub(super) struct Runs {
    first: IdMap<Id<Task>>,
    next: Vec<Option<Id<Task>>>,
}

/// Gives the rows of a table to the runs of their tasks in turn, apart for each key.
pub(super) struct Turns<'a> {
    runs: &'a Runs,
    latest: HashMap<(Id<Task>, Option<Text>), Id<Task>>,
}

pub(super) fn read(tables: &Tables) -> Cann {
    let (calls, (tasks, device_markers)) = rayon::join(|| read_calls(tables), || read_tasks(tables));
    let runs = Runs::new(&tasks);
    let connected = |(task, ids): &(Task, TaskIds)| Some((ids.connection?.into(), task.device));
    let devices = IdMap::from(tasks.iter().filter_map(connected).collect::<Vec<_>>());
    let launched =
        |(task, ids): (Task, TaskIds)| Task { call: calls.by_connection.get(ids.connection.map(i64::from)), ..task };
    let mut activity =
        Activity { tasks: tasks.into_iter().map(launched).collect(), device_markers, ..Activity::default() };

    let (measured, ()) = rayon::join(
        || read_metrics(tables, &runs),
        || {
            describe_kernels(tables, &runs, &mut activity);
            describe_copies(tables, &runs, &mut activity);
            collectives::read(tables, &runs, &calls, &devices, &mut activity);
            markers::read(tables, &mut activity);
        },
    );
    let (of_task, measurements, metric_group) = measured;
    activity.tasks.iter_mut().zip(of_task).for_each(|(task, pmu)| task.pmu = pmu);
    measurements.add_to(&mut activity);
    Cann { activity: Activity { calls: calls.all, ..activity }, metric_group }
}

impl Cann {
    pub fn adopt(self, tables: &Tables, place: &Place, profile: &mut Profile) {
        let mut groups = collectives::groups_in_metadata(tables);
        groups.extend(groups_declared_in(&place.home, tables.out));
        exported::adopt(self.activity, groups, self.metric_group, profile, tables.out);
    }
}

fn read_calls(tables: &Tables) -> Calls {
    let mut calls = Vec::new();
    let columns = ["startNs", "endNs", "type", "globalTid", "connectionId", "name"];
    tables.scan("CANN_API", columns, |[start, end, level, thread, connection, name], account| {
        if let Some((start, end)) = span(start.integer(), end.integer(), account) {
            let (level, name) = (Level(level.integer().unwrap_or(0)), tables.text(name).unwrap_or_default());
            calls.push((Call::new(start, end, process_and_thread(thread).1, level, name), known(connection.integer())));
        }
    });
    Calls::new(if calls.is_empty() { framework::launches(tables) } else { calls })
}

/// The tasks by start, and the rows among them that stand for markers.
fn read_tasks(tables: &Tables) -> (Vec<(Task, TaskIds)>, Vec<DeviceMarker>) {
    let (mut tasks, mut markers) = (Vec::new(), Vec::new());
    let marker_type = Some(tables.out.texts.intern("MsTx"));
    #[rustfmt::skip]
    let columns = [
        "startNs", "endNs", "deviceId", "connectionId", "globalTaskId", "taskType", "contextId", "streamId", "taskId", "modelId",
    ];
    tables.scan(
        "TASK",
        columns,
        |[start, end, device, connection, global, kind, context, stream, id, model], account| {
            let Some((start, end)) = span(start.integer(), end.integer(), account) else { return };
            let task = Task {
                start,
                end,
                key: task_key([stream, id, context].map(Value::integer)),
                device: device.integer().unwrap_or(0),
                runtime_type: tables.text(kind),
                model: known(model.integer()),
                ..Task::default()
            };
            match task.runtime_type == marker_type {
                true => markers.push(markers::on_device(&task, connection)),
                false => {
                    tasks.push((task, TaskIds { global: global.integer(), connection: known(connection.integer()) }))
                }
            }
        },
    );
    sort_tasks(&mut tasks, |(task, _)| task);
    (tasks, markers)
}

fn describe_kernels(tables: &Tables, runs: &Runs, activity: &mut Activity) {
    let mut operators = Operators::default();
    // The newest schema has an unrelated `blockDim` beside `blockNum`.
    #[rustfmt::skip]
    let columns = [
        "globalTaskId", "blockNum|blockDim|block_dim", "mixBlockNum|mixBlockDim|mix_block_dim",
        "name", "opType", "taskType", "opState", "hf32Eligible", "attrInfo",
        "inputShapes", "inputDataTypes", "inputFormats", "outputShapes", "outputDataTypes", "outputFormats",
    ];
    for (table, is_communication) in [("COMPUTE_TASK_INFO", false), ("COMMUNICATION_SCHEDULE_TASK_INFO", true)] {
        let mut turns = runs.turns();
        tables.scan(table, columns, |[global, blocks, mix_blocks, texts @ ..], account| {
            let Some(task) = turns.next(global, None) else { return account.skip(1, "of a task that is not listed") };
            let [name, op_type, core_type, state, hf32, attributes, tensors @ ..] = texts.map(|id| tables.text(id));
            let description = Description {
                name,
                op_type,
                core_type,
                state,
                hf32,
                blocks: known(blocks.integer()),
                mix_blocks: known(mix_blocks.integer()),
                inputs: [tensors[0], tensors[1], tensors[2]],
                outputs: [tensors[3], tensors[4], tensors[5]],
                attributes,
                is_communication,
            };
            activity.tasks[task].operator = Some(operators.add(description, &tables.out.texts));
        });
    }
    // A graph's task may be described once for all its runs.
    for (task, next) in runs.next.iter().enumerate().filter_map(|(task, next)| Some((task, (*next)?))) {
        activity.tasks[next].operator = activity.tasks[next].operator.or(activity.tasks[task].operator);
    }
    activity.operators = operators.all;
}

fn describe_copies(tables: &Tables, runs: &Runs, activity: &mut Activity) {
    let directions = tables.enumeration("ENUM_MEMCPY_OPERATION", None);
    let mut turns = runs.turns();
    tables.scan("MEMCPY_INFO", ["globalTaskId", "size", "memcpyOperation"], |[global, size, direction], _| {
        if let Some(task) = turns.next(global, None) {
            let copy = MemoryCopy { bytes: size.integer(), direction: directions.get(direction.integer()) };
            activity.tasks[task].copy = Some(Id::push(&mut activity.copies, copy));
        }
    });
}

/// Each task's place among the metrics, the metrics, and their group.
fn read_metrics(tables: &Tables, runs: &Runs) -> (Vec<Option<Id<Pmu>>>, Measurements, Option<&'static str>) {
    let (mut of_task, mut all) = (vec![None; runs.next.len()], Measurements::default());
    let (mut turns, mut metrics) = (runs.turns(), HashMap::default());
    let texts = &tables.out.texts;
    tables.scan("TASK_PMU_INFO", ["globalTaskId", "name", "value"], |[global, name, value], _| {
        let Some(name) = tables.text(name) else { return };
        let Some(metric) = *metrics.entry(name).or_insert_with(|| Metric::named(&texts[name].to_lowercase(), texts))
        else {
            return;
        };
        if let Some((task, value)) = turns.next(global, Some(name)).zip(value.real()) {
            all.set(&mut of_task[task.index()], metric, value);
        }
    });
    let names: Vec<&str> = metrics.into_keys().map(|name| &texts[name]).collect();
    (of_task, all, metric_group(&names))
}

impl Runs {
    fn new(tasks: &[(Task, TaskIds)]) -> Self {
        let mut runs = Self { first: IdMap::new(tasks.len()), next: vec![None; tasks.len()] };
        for (index, (_, ids)) in tasks.iter().enumerate().rev() {
            runs.next[index] = ids.global.and_then(|global| runs.first.insert(global, Id::new(index)));
        }
        runs
    }

    pub fn turns(&self) -> Turns<'_> {
        Turns { runs: self, latest: HashMap::default() }
    }
}

impl Turns<'_> {
    #[inline]
    pub fn next(&mut self, global: Value, key: Option<Text>) -> Option<Id<Task>> {
        let Runs { first, next } = self.runs;
        let first = first.get(global.integer())?;
        if next[first.index()].is_none() {
            return Some(first);
        }
        let advance = |latest: &mut Id<Task>| *latest = next[latest.index()].unwrap_or(*latest);
        Some(*self.latest.entry((first, key)).and_modify(advance).or_insert(first))
    }
}
