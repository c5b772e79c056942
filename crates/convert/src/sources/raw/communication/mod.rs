//! HCCL's operators and their tasks.
//!
//! The host launches an operator's tasks itself, one by one or as the contexts of an FFTS+ graph
//! ([`hosted`]), or it launches a kernel that does so on the AI CPU ([`expanded`]).

mod aicpu_reports;
mod details;
mod expanded;
mod host_records;
mod hosted;
mod numbering;
mod turns;

use std::ops::Range;

use npulake_format::hccl::HcclInfo;
use npulake_format::host::NodeInfo;
use npulake_schemas::{CommOp, CommTask};

pub(super) use self::host_records::HostRecords;
use super::host::Launch;
use super::{Recording, wrapper};
use crate::activity::{Activity, Call, Id};
use crate::output::Output;
use crate::sources::groups::groups_declared_in;

/// The rows found so far. Until [`numbering`], an operator's id is its place in `ops`, and its name
/// is the bare one that the host gave it.
#[derive(Default)]
struct Draft {
    launched: Vec<Launched>,
    ops: Vec<CommOp>,
    tasks: Vec<CommTask>,
}

/// An operator as the host launched it. In a graph it runs many times.
struct Launched {
    /// When it was launched, as nearly as is known.
    time: i64,
    /// What its runs have in common.
    op: CommOp,
    /// Its runs in [`Draft::ops`], by start. None if the task log lacks it.
    runs: Range<usize>,
    /// Whether it only carries out the operator whose launch encloses its own.
    is_nested: bool,
}

pub(super) fn reconstruct(
    records: HostRecords,
    launches: &[Launch],
    launch_of_task: &[Option<Id<Launch>>],
    activity: &mut Activity,
    recording: &Recording,
    out: &Output,
) {
    let mut draft = hosted::collect(&records, launches, launch_of_task, activity, &out.texts);
    report_missing_details(launches, recording, out);
    let mut groups = records.into_groups();
    for device in &recording.devices {
        let reports = aicpu_reports::read(device, recording, &out.texts);
        groups.sizes.extend(reports.tasks.iter().filter_map(|task| task.details.group_and_size()));
        expanded::collect(device, &reports, &groups.fed, activity, &mut draft, &out.texts);
        turns::write(device, reports.turns, out);
    }
    (activity.comm_ops, activity.comm_tasks) = numbering::finish(draft, recording, &out.texts);
    let declared = wrapper::path_around(&recording.path).map(|wrapper| groups_declared_in(wrapper, out));
    activity.comm_groups = declared.unwrap_or_default();
    activity.comm_groups.extend(groups.rows(&activity.comm_ops, recording, &out.texts));
}

/// A level that describes operators describes HCCL's tasks too, other than its kernels.
fn report_missing_details(launches: &[Launch], recording: &Recording, out: &Output) {
    let has = |stem| !recording.is_level_0 && !recording.host.stream(stem).is_empty();
    let needs_details = |launch: &Launch| launch.communication.is_some() && launch.work.is_none();
    if has(NodeInfo::STREAM) && !has(HcclInfo::STREAM) && launches.iter().any(needs_details) {
        let account = out.ledger.open(format!("host/data/{}", HcclInfo::STREAM), 0);
        account.damage("is missing, so communication tasks have no ranks, links or sizes");
    }
}

impl Draft {
    /// Adds a run of `op`. It lasts as long as the master tasks among `tasks`; without any, the tasks
    /// are left without an operator.
    fn add_run(&mut self, op: &CommOp, tasks: Range<usize>) {
        let tasks = &mut self.tasks[tasks];
        let masters = tasks.iter().filter(|task| task.is_master == Some(true));
        let span = masters.map(|task| (task.start_ns, task.end_ns)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        if let Some((start_ns, end_ns)) = span {
            let comm_op_id = self.ops.len() as i64;
            tasks.iter_mut().for_each(|task| task.comm_op_id = Some(comm_op_id));
            self.ops.push(CommOp { comm_op_id, start_ns, end_ns, duration_ns: end_ns - start_ns, ..op.clone() });
        }
    }
}

/// The calls around a call, from the inside out.
fn callers(calls: &[Call], call: Id<Call>) -> impl Iterator<Item = Id<Call>> {
    std::iter::successors(calls[call].parent, |&caller| calls[caller].parent)
}
