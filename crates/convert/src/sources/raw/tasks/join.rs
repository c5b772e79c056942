//! Finds the launch of each task, by device, stream, task id, batch and context.
//!
//! Each side counts batches for itself, so their numbers agree only if both saw the same flips.
//! On a stream where they did not, and on chips without flips, time takes the batch's place:
//! a task belongs to the last launch of its id before it ran.

use std::num::NonZeroI64;

use foldhash::HashMap;
use npulake_format::host::TaskTrack;
use npulake_schemas::{Text, Texts};
use rayon::prelude::*;

use crate::activity::{Activity, Id, Operator, Task, TaskKey};
use crate::output::Output;
use crate::sources::raw::Recording;
use crate::sources::raw::device::task_log;
use crate::sources::raw::host::{Launch, Launches};

/// How long before its launch a task may seem to start, since the two clocks are a little apart.
const CLOCK_SLACK_NS: i64 = 1_000_000;

/// A device and one of its streams.
type StreamId = (u16, Option<u16>);

/// Fills in what the host knows of each task, and returns each task's launch.
pub(super) fn join(
    activity: &mut Activity,
    launches: &Launches,
    recording: &Recording,
    out: &Output,
) -> Vec<Option<Id<Launch>>> {
    let (index, numbered_alike) =
        rayon::join(|| Index::new(&launches.all, recording), || numbered_alike(&activity.tasks, &launches.all));
    let mut found: Vec<_> = activity
        .tasks
        .par_iter()
        .map(|task| index.find(task, numbered_alike[&(task.device, task.key.stream())]))
        .collect();
    drop(index);

    activity.operators = launches.works.iter().map(|work| work.operator).collect();
    activity.copies = launches.copies.iter().map(|&(_, copy)| copy).collect();
    let unlaunched = unlaunched_kernels(&mut activity.operators, &out.texts);
    // The batch in which each launch ran. Were it to run in another, it would be standing in for a
    // lost launch of the same id.
    let mut ran_in: Vec<Option<u32>> = vec![None; launches.all.len()];
    for (task, launch) in activity.tasks.iter_mut().zip(&mut found) {
        launch.take_if(|launch| *ran_in[launch.index()].get_or_insert(task.batch) != task.batch);
        let Some(launch) = *launch else {
            task.operator =
                task.hardware_type.filter(|_| !task.is_parent).and_then(|kind| unlaunched.get(&kind).copied());
            continue;
        };
        task.copy = launches.copies.binary_search_by_key(&launch, |&(id, _)| id).ok().map(Id::new);
        let launch = &launches.all[launch];
        let runs_here = |contexts: &Option<Vec<u16>>| match (task.key.context(), contexts) {
            (Some(context), Some(contexts)) => contexts.contains(&context),
            (context, contexts) => context.is_none() && contexts.is_none(),
        };
        task.operator =
            launch.work.filter(|&work| runs_here(&launches.works[work].contexts)).map(|work| Id::new(work.index()));
        (task.runtime_type, task.binary_name) = (Some(launch.runtime_type), launch.binary_name);
        (task.model, task.call) = (launch.model, launch.call);
        task.submitted = NonZeroI64::new(recording.host.stamps.ns(launch.stamp));
    }
    report(&launches.all, &ran_in, activity, recording, out);
    found
}

/// An operator for each hardware type that can only be a kernel. A graph that was captured before
/// the recording is replayed without any host record, and still computes.
fn unlaunched_kernels(operators: &mut Vec<Operator>, texts: &Texts) -> HashMap<Text, Id<Operator>> {
    let kinds = [
        ("AI_CORE", None),
        ("AIC", Some("AI_CORE")),
        ("AIV", Some("AI_VECTOR_CORE")),
        ("AIV_SQE", Some("AI_VECTOR_CORE")),
        ("MIX_AIC", Some("MIX_AIC")),
        ("MIX_AIV", Some("MIX_AIV")),
    ];
    let mut add = |core_type: Option<&str>| {
        Id::push(operators, Operator { core_type: core_type.map(|it| texts.intern(it)), ..Operator::default() })
    };
    kinds.into_iter().map(|(hardware_type, core_type)| (texts.intern(hardware_type), add(core_type))).collect()
}

/// For each stream that ran tasks, whether a batch id means the same on both sides: whether they
/// end on the same one.
fn numbered_alike(tasks: &[Task], launches: &[Launch]) -> HashMap<StreamId, bool> {
    fn last_batches(all: impl Iterator<Item = (u16, TaskKey, u32)>) -> HashMap<StreamId, u32> {
        let mut last = HashMap::default();
        last.extend(all.map(|(device, key, batch)| ((device, key.stream()), batch)));
        last
    }
    let on_host = last_batches(launches.iter().map(|launch| (launch.device, launch.key, launch.batch)));
    let on_device = last_batches(tasks.iter().map(|task| (task.device, task.key, task.batch)));
    on_device.into_iter().map(|(stream, last)| (stream, on_host.get(&stream) == Some(&last))).collect()
}

/// The launches by device, stream and task id, and then by time.
struct Index<'a> {
    launches: &'a [Launch],
    /// Each with its batch.
    order: Vec<(u64, Id<Launch>, u32)>,
    recording: &'a Recording,
}

impl<'a> Index<'a> {
    fn new(launches: &'a [Launch], recording: &'a Recording) -> Self {
        let entry = |(index, it): (usize, &Launch)| (it.key.on_device(it.device), Id::new(index), it.batch);
        let mut order: Vec<_> = launches.par_iter().enumerate().map(entry).collect();
        order.par_sort_unstable();
        Self { launches, order, recording }
    }

    fn find(&self, task: &Task, numbered_alike: bool) -> Option<Id<Launch>> {
        let key = task.key.on_device(task.device);
        let wanted = (key, if numbered_alike { task.batch } else { 0 });
        let first = self.order.partition_point(|&(key, _, batch)| (key, batch) < wanted);
        let is_candidate =
            |&(other, _, batch): &(u64, Id<Launch>, u32)| other == key && (!numbered_alike || batch == task.batch);
        let rest = &self.order[first..];
        if numbered_alike && !rest.get(1).is_some_and(is_candidate) {
            return rest.first().filter(|only| is_candidate(only)).map(|&(_, id, _)| id);
        }
        let candidates = &rest[..rest.partition_point(is_candidate)];
        let launched = |&(_, id, _): &(u64, Id<Launch>, u32)| self.recording.host.stamps.ns(self.launches[id].stamp);
        let last_before = |time: i64| candidates[..candidates.partition_point(|it| launched(it) <= time)].last();
        last_before(task.start + CLOCK_SLACK_NS).map(|&(_, id, _)| id)
    }
}

/// Tasks are still queued when a recording ends, and were launched before it began. But if a whole
/// side is absent, its stream is lost.
fn report(launches: &[Launch], ran_in: &[Option<u32>], activity: &Activity, recording: &Recording, out: &Output) {
    let tracks = recording.host.stream(TaskTrack::STREAM);
    let idle: Vec<&Launch> =
        launches.iter().zip(ran_in).filter(|(_, ran)| ran.is_none()).map(|(launch, _)| launch).collect();
    tracks.account.skip(idle.len(), "of a task that is not in the task log");

    let mut devices: Vec<u16> =
        idle.iter().filter(|launch| launch.work.is_some()).map(|launch| launch.device).collect();
    devices.sort_unstable();
    devices.dedup();
    for device in devices.into_iter().filter(|&device| activity.tasks.iter().all(|task| task.device != device)) {
        let log = format!("device_{device}/data/{}", task_log(recording.chip));
        out.ledger.open(log, 0).damage("has no tasks, though the host launched kernels");
    }
    if tracks.is_empty() && !activity.calls.is_empty() && activity.kernels().next().is_some() {
        out.ledger.open(format!("host/data/{}", TaskTrack::STREAM), 0).damage("is missing, so kernels have no names");
    }
}
