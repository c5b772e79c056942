//! Puts CANN's side of an export into the form that the raw data gives.

use foldhash::HashMap;
use npulake_format::host::Level;
use npulake_schemas::{CommGroup, DeviceRow};

use super::{IdMap, collectives, fill, known};
use crate::activity::{Activity, Call, Id, Task, TaskKey, nest_calls};
use crate::output::Output;
use crate::sorting::sort_by_key;
use crate::sources::Profile;

/// Sorted and nested calls, which tasks refer to by a connection id.
pub(crate) struct Calls {
    pub all: Vec<Call>,
    pub by_connection: IdMap<Id<Call>>,
}

impl Calls {
    pub fn new(mut calls: Vec<(Call, Option<u32>)>) -> Self {
        sort_by_key(&mut calls, &|(call, _)| call.order());
        let mut by_connection = IdMap::new(calls.len());
        // Backwards, so that of the calls that share an id, the outermost stays.
        for (index, (_, connection)) in calls.iter().enumerate().rev() {
            connection.inspect(|&id| _ = by_connection.insert(id.into(), Id::new(index)));
        }
        let mut all: Vec<Call> = calls.into_iter().map(|(call, _)| call).collect();
        nest_calls(&mut all);
        Self { all, by_connection }
    }
}

/// A task's key from its stream, id and context, any of which may be missing.
pub(crate) fn task_key([stream, task, context]: [Option<i64>; 3]) -> TaskKey {
    TaskKey::new(known(stream).unwrap_or(u16::MAX), known(task).unwrap_or(u32::MAX), known(context))
}

/// Sorts by start, a launch before its contexts.
pub(crate) fn sort_tasks<T: Send>(tasks: &mut [T], task: impl Fn(&T) -> &Task + Sync) {
    sort_by_key(tasks, &|item| (task(item).start, task(item).key.context().is_some()));
}

/// Completes what an export gave and makes it the capture's. Its calls replace any raw ones,
/// because its tasks refer to them.
pub(crate) fn adopt(
    mut read: Activity,
    groups: Vec<CommGroup>,
    metric_group: Option<&str>,
    profile: &mut Profile,
    out: &Output,
) {
    mark_parents(&mut read.tasks);
    name_launches(&mut read);
    collectives::number(&mut read, &out.texts);
    read.comm_groups.splice(..0, groups);

    if profile.recording.as_ref().is_none_or(|recording| recording.devices.is_empty()) {
        let row =
            |device_id| DeviceRow { device_id, metric_group: metric_group.map(Into::into), ..DeviceRow::default() };
        fill(read.devices().into_iter().map(row).collect(), out);
    }

    let activity = &mut profile.activity;
    macro_rules! replace {
        ($($list:ident),+) => {$(
            if !read.$list.is_empty() {
                activity.$list = read.$list;
            }
        )+};
    }
    replace!(calls, tasks, operators, pmu, copies, comm_ops, comm_tasks, comm_groups, markers, device_markers);
    replace!(iterations, kernel_metrics);
    activity.steps.extend(read.steps);
}

/// Marks the FFTS+ launches whose contexts are tasks too.
fn mark_parents(tasks: &mut [Task]) {
    let has_contexts = tasks.iter().filter(|task| task.key.context().is_some());
    let mut latest: HashMap<u64, Option<usize>> =
        has_contexts.map(|task| (task.key.on_device(task.device), None)).collect();
    for index in 0..tasks.len() {
        let Task { key, device, start, .. } = tasks[index];
        match latest.get_mut(&key.on_device(device)) {
            Some(whole) if key.context().is_none() => *whole = Some(index),
            Some(&mut Some(whole)) if start <= tasks[whole].end => {
                (tasks[whole].is_parent, tasks[whole].operator) = (true, None);
            }
            _ => {}
        }
    }
}

/// The databases do not say what a call acts on, but a launch's kernel does.
fn name_launches(Activity { calls, tasks, operators, .. }: &mut Activity) {
    for (call, operator) in tasks.iter().filter_map(|task| task.call.zip(task.operator)) {
        let call = &mut calls[call];
        if call.level == Level::NODE {
            call.item = call.item.or(operators[operator].name);
        }
    }
}
