//! HCCL's host records, by the calls that own them.

use foldhash::HashMap;
use itertools::Itertools;
use npulake_format::graph::CaptureStream;
use npulake_format::hccl::{HcclInfo, HcclOpInfo, Mc2CommInfo};
use npulake_format::host::{Level, NodeInfo};
use npulake_schemas::{CommGroup, CommOp, Text, Texts};

use super::details::{Decoder, Details, Summary, known};
use crate::activity::{Call, Id};
use crate::codes::Numbers;
use crate::diagnostics::{Account, LeftOut};
use crate::output::Output;
use crate::sorting::sort_by_key;
use crate::sources::raw::host::{Attached, CallTree};
use crate::sources::raw::{Piece, Recording};

pub(in crate::sources::raw) struct HostRecords {
    /// By call, and then by context.
    tasks: Vec<TaskRecord>,
    ops: Attached<Summary>,
    op_types: Attached<Option<Text>>,
    fed_groups: Vec<FedGroup>,
}

pub(super) struct TaskRecord {
    pub call: Id<Call>,
    pub context: Option<u16>,
    pub details: Details,
}

/// A group whose tasks the AI CPU launches.
#[derive(Clone)]
pub(super) struct FedGroup {
    pub id: Text,
    pub kernel_stream: u16,
    pub streams: Vec<u16>,
    size: Option<i32>,
    local_rank: Option<i32>,
}

/// What the records tell about groups.
pub(super) struct Groups {
    pub fed: Vec<FedGroup>,
    pub sizes: HashMap<Text, i32>,
}

impl HostRecords {
    pub fn read(recording: &Recording, tree: &CallTree, out: &Output) -> Self {
        let Recording { host, dictionary, .. } = recording;
        let decoder = || Decoder::new(recording, &out.texts);

        let stream = host.stream(HcclInfo::STREAM);
        let mut tasks = stream.pieces(|piece: &Piece<HcclInfo>, tasks| {
            let mut decoder = decoder();
            tasks.extend(piece.records().filter_map(|info| {
                let call = owned(tree.around(info.header).communication, &stream.account)?;
                Some(TaskRecord { call, context: info.task.context.try_into().ok(), details: decoder.task(&info.task) })
            }));
        });
        sort_by_key(&mut tasks, &|task| (task.call, task.context));

        let stream = host.stream(HcclOpInfo::STREAM);
        let ops = stream.pieces(|piece: &Piece<HcclOpInfo>, ops| {
            let mut decoder = decoder();
            ops.extend(piece.records().filter_map(|info| {
                let call = owned(tree.around(info.header).outer_node, &stream.account)?;
                Some((call, decoder.op(&info.op, &stream.account)?))
            }));
        });

        // An operator that launches no kernel has its type nowhere else.
        let mut op_types = Vec::new();
        if !recording.is_level_0 && tree.calls.iter().any(|call| call.level == Level::COMMUNICATION) {
            op_types = host.stream(NodeInfo::STREAM).records(|info: &NodeInfo| {
                Some((tree.around(info.header).node?, dictionary.text(info.op_type, &out.texts)))
            });
        }

        let fed_groups = read_fed_groups(recording, &out.texts);
        Self { tasks, ops: Attached::new(ops), op_types: Attached::new(op_types), fed_groups }
    }

    /// The tasks that a communication-level call reported, by context.
    pub(super) fn tasks_of(&self, call: Id<Call>) -> &[TaskRecord] {
        let rest = &self.tasks[self.tasks.partition_point(|task| task.call < call)..];
        &rest[..rest.partition_point(|task| task.call == call)]
    }

    /// Adds what was reported about the operator of a launch.
    pub(super) fn describe(&self, launch: Id<Call>, op: CommOp) -> CommOp {
        let op = CommOp { op_type: self.op_types.of(launch).next().copied().flatten(), ..op };
        self.ops.of(launch).take(1).fold(op, |op, summary| summary.describe(op))
    }

    pub(super) fn into_groups(self) -> Groups {
        let sizes = self.tasks.iter().filter_map(|task| task.details.group_and_size()).dedup();
        let mut groups = Groups { fed: self.fed_groups, sizes: HashMap::default() };
        sizes.for_each(|(group, size)| _ = groups.sizes.insert(group, size));
        groups
    }
}

impl Groups {
    /// One or more rows for each group, with its name.
    pub fn rows(&self, ops: &[CommOp], recording: &Recording, texts: &Texts) -> Vec<CommGroup> {
        let fed = self.fed.iter().map(|group| (group.id, group.size, group.local_rank));
        let sized = self.sizes.iter().map(|(&id, &size)| (id, Some(size), None));
        let used = ops.iter().filter_map(|op| op.group_id).unique().map(|id| (id, None, None));
        let row = |(group_id, group_size, local_rank)| {
            let group_name = texts[group_id].parse().ok().and_then(|hash| recording.dictionary.known(hash));
            CommGroup { group_id, group_name, group_size, local_rank, ..CommGroup::default() }
        };
        fed.chain(sized).chain(used).map(row).collect()
    }
}

fn read_fed_groups(recording: &Recording, texts: &Texts) -> Vec<FedGroup> {
    let mut groups = recording.host.stream(Mc2CommInfo::STREAM).records(|info: &Mc2CommInfo| {
        Some(FedGroup {
            id: Numbers::new(texts).group(info.group)?,
            kernel_stream: info.kernel_stream as u16,
            streams: info.fed_streams().map(|stream| stream as u16).collect(),
            size: known(info.group_size),
            local_rank: known(info.local_rank),
        })
    });
    // A captured graph replays a stream's kernels on a stream of its own.
    let replaying = recording.host.stream(CaptureStream::STREAM).records(|record: &CaptureStream| {
        let group = groups.iter().rfind(|group| group.kernel_stream == record.original_stream)?;
        Some(FedGroup { kernel_stream: record.model_stream, ..group.clone() })
    });
    groups.extend(replaying);
    groups
}

fn owned(call: Option<Id<Call>>, account: &Account) -> Option<Id<Call>> {
    account.require(call, LeftOut::Skipped("outside every recorded call of HCCL"))
}
