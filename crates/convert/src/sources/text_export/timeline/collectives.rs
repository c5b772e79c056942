//! The Communication process. Each group has a thread of operators, followed by one for each plane.

use npulake_format::exported::{CommName, Scalar};
use npulake_schemas::{CommGroup, CommOp, CommTask, Text, Texts};

use super::flows::Launches;
use super::tracks::{Track, Tracks};
use super::{Span, Words};
use crate::activity::{Task, TaskKey};
use crate::sources::exported::{group_of, known, task_key};
use crate::sources::text_export::work::Work;

/// How long before its operator a step may seem to start, as each time is rounded on its own.
const ROUNDING_NS: i64 = 2;

#[derive(Default)]
pub(super) struct Collectives {
    /// Each with its connection id.
    ops: Vec<(Track, CommOp, Option<u32>)>,
    steps: Vec<(Track, CommTask, TaskKey)>,
}

impl Collectives {
    /// Older operators have no arguments to go by, so all that have such a name are kept for now.
    pub fn add_if_operator(&mut self, span: &Span, words: &mut Words) {
        let name = &span.event.name;
        if span.event.arg("connection_id").is_none() && !name.starts_with("hcom_") && CommName::parse(name).is_none() {
            return;
        }
        let flag =
            |name| span.event.arg(name).map(Scalar::raw).filter(|it| ["yes", "no"].contains(it)).map(|it| it == "yes");
        let op = CommOp {
            start_ns: span.start,
            end_ns: span.end,
            name: words.name(span),
            group_size: known(span.integer("rank_size")).filter(|&size| size > 0),
            algorithm: words.arg(span, "alg_type"),
            dtype: words.arg(span, "data_type"),
            element_count: span.integer("count").filter(|&count| count >= 0),
            is_relayed: flag("relay"),
            is_retried: flag("retry"),
            model_id: known(span.integer("model id")),
            ..CommOp::default()
        };
        self.ops.push((span.track, op, known(span.integer("connection_id"))));
    }

    pub fn add_step(&mut self, span: &Span, words: &mut Words) {
        let has_notify = span.integer("notify_id").is_some_and(|id| id >= 0);
        let estimate_us = span.event.arg("duration estimated(us)").and_then(Scalar::number::<f64>);
        let step = CommTask {
            start_ns: span.start,
            end_ns: span.end,
            name: Some(words.name(span)),
            local_rank: known(span.integer("src rank")),
            remote_rank: known(span.integer("dst rank")),
            link_type: words.arg(span, "link type"),
            transport_type: words.arg(span, "transport type"),
            dtype: words.arg(span, "data type"),
            notify_id: has_notify.then(|| words.arg(span, "notify_id")).flatten(),
            size_bytes: span.integer("size(Byte)").filter(|&bytes| bytes >= 0),
            estimate_ns: estimate_us.map(|us| us * 1e3),
            ..CommTask::default()
        };
        self.steps.push((
            span.track,
            step,
            task_key(["stream id", "task id", "context id"].map(|id| span.integer(id))),
        ));
    }

    pub fn add_to(mut self, work: &mut Work, launches: &Launches, tracks: &Tracks, texts: &Texts) {
        self.ops.retain(|(track, ..)| ["HCCL", "Communication", ""].contains(&tracks.process_name(*track)));
        self.ops.sort_by_key(|(track, op, _)| (*track, op.start_ns));
        for ops in self.ops.chunk_by(|a, b| a.0 == b.0) {
            let group = group_in_name(tracks.thread_name(ops[0].0), texts);
            let group_id = group.as_ref().map(|group| group.group_id);
            work.activity.comm_groups.extend(group);
            work.activity.comm_ops.extend(ops.iter().map(|(track, op, connection)| CommOp {
                device_id: tracks.device(*track).into(),
                group_id,
                call_id: launches.of(*connection, *track, op.start_ns).map(i64::from),
                ..op.clone()
            }));
        }

        let rdma = RdmaNames::new(texts);
        let transfer = |(track, step, key): (Track, CommTask, TaskKey)| {
            let comm_op_id = operator_of(&self.ops, track, step.start_ns).map(|position| position as i64);
            let plane_id = tracks.thread_name(track).strip_prefix("Plane ").and_then(|id| id.parse().ok());
            let task =
                Task { start: step.start_ns, end: step.end_ns, key, device: tracks.device(track), ..Task::default() };
            (CommTask { comm_op_id, plane_id, rdma_type: rdma.type_of(&step), ..step }, task)
        };
        work.transfers = self.steps.into_iter().map(transfer).collect();
    }
}

/// The group in `Group <name or hash> Communication`. Older files only count the groups there.
fn group_in_name(thread: &str, texts: &Texts) -> Option<CommGroup> {
    let name = thread.strip_prefix("Group ")?.strip_suffix(" Communication")?;
    let name = Some(name.trim_end_matches(" Aicpu")).filter(|name| name.parse::<u16>().is_err() && *name != "N/A")?;
    Some(group_of(texts.intern(name), texts))
}

/// The position of the operator that a step is part of. A step on a side stream can start before it.
fn operator_of(ops: &[(Track, CommOp, Option<u32>)], plane: Track, start_ns: i64) -> Option<usize> {
    let end = ops.partition_point(|(track, ..)| *track <= plane);
    let group = ops[..end].last().map(|(track, ..)| *track).filter(|group| group.process == plane.process)?;
    let first = ops.partition_point(|(track, ..)| *track < group);
    let started = first + ops[first..end].partition_point(|(_, op, _)| op.start_ns <= start_ns + ROUNDING_NS);
    let running = (started > first).then(|| started - 1);
    running.filter(|&op| start_ns <= ops[op].1.end_ns + ROUNDING_NS || started == end).or(Some(started))
}

/// The timeline does not say what an RDMA send is for, but a notice is always four bytes.
struct RdmaNames {
    send: Text,
    notice: Text,
    payload: Text,
}

impl RdmaNames {
    const NOTICE_BYTES: i64 = 4;

    fn new(texts: &Texts) -> Self {
        let [send, notice, payload] = ["RDMASend", "RDMA_SEND_NOTIFY", "RDMA_SEND_PAYLOAD"].map(|it| texts.intern(it));
        Self { send, notice, payload }
    }

    fn type_of(&self, step: &CommTask) -> Option<Text> {
        let bytes = step.size_bytes.filter(|_| step.name == Some(self.send))?;
        Some(if bytes > Self::NOTICE_BYTES { self.payload } else { self.notice })
    }
}
