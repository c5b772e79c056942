//! What host and AI CPU say about a task or an operator, as the lake's values.

use npulake_format::hccl::{DATA_TYPES, LINKS, OpDetails, RDMA_TYPES, TRANSPORTS, TaskDetails};
use npulake_format::host::dictionary;
use npulake_schemas::{CommOp, CommTask, Text, Texts};

use crate::codes::{Codes, Numbers};
use crate::diagnostics::Account;
use crate::sources::raw::Recording;

/// A task's details, in a third of the room that its row takes. Numbers are as they were reported.
#[derive(Debug, Clone, Copy)]
pub(super) struct Details {
    pub group: Option<Text>,
    name: Option<Text>,
    link: Option<Text>,
    transport: Option<Text>,
    rdma_type: Option<Text>,
    dtype: Option<Text>,
    notify: Option<Text>,
    plane: u32,
    local_rank: u32,
    remote_rank: u32,
    group_size: u32,
    bytes: u64,
    estimate_us: f64,
}

impl Details {
    pub fn group_and_size(&self) -> Option<(Text, i32)> {
        self.group.zip(self.group_size())
    }

    pub fn group_size(&self) -> Option<i32> {
        known(self.group_size).filter(|&size| size > 0)
    }

    pub fn describe(&self, task: CommTask) -> CommTask {
        CommTask {
            name: self.name.or(task.name),
            group_id: self.group.or(task.group_id),
            plane_id: known(self.plane),
            local_rank: known(self.local_rank),
            remote_rank: known(self.remote_rank),
            link_type: self.link,
            transport_type: self.transport,
            rdma_type: self.rdma_type,
            dtype: self.dtype,
            notify_id: self.notify,
            size_bytes: self.bytes.try_into().ok(),
            estimate_ns: Some(self.estimate_us * 1e3).filter(|ns| (0.0..f64::INFINITY).contains(ns)),
            ..task
        }
    }
}

/// An operator's details.
#[derive(Debug, Clone, Copy)]
pub(super) struct Summary {
    pub group: Option<Text>,
    pub is_relayed: bool,
    pub is_retried: bool,
    algorithm: Option<Text>,
    dtype: Option<Text>,
    count: u64,
}

impl Summary {
    pub fn describe(&self, op: CommOp) -> CommOp {
        CommOp {
            group_id: self.group.or(op.group_id),
            algorithm: self.algorithm,
            dtype: self.dtype,
            element_count: self.count.try_into().ok(),
            is_relayed: Some(self.is_relayed),
            is_retried: Some(self.is_retried),
            ..op
        }
    }
}

/// A rank, a size or a plane, unless it is all ones.
pub(super) fn known(number: u32) -> Option<i32> {
    number.try_into().ok()
}

/// Decodes details, and remembers the texts that it made. One per thread.
pub(super) struct Decoder<'a> {
    recording: &'a Recording,
    texts: &'a Texts,
    numbers: Numbers<'a>,
    dtypes: Codes<'a>,
    links: Codes<'a>,
    transports: Codes<'a>,
    rdma_types: Codes<'a>,
}

impl<'a> Decoder<'a> {
    pub fn new(recording: &'a Recording, texts: &'a Texts) -> Self {
        let [dtypes, links, transports, rdma_types] =
            [DATA_TYPES, LINKS, TRANSPORTS, RDMA_TYPES].map(|names| Codes::new(names, texts));
        Self { recording, texts, numbers: Numbers::new(texts), dtypes, links, transports, rdma_types }
    }

    pub fn task(&mut self, task: &TaskDetails) -> Details {
        let TaskDetails { plane, local_rank, remote_rank, group_size, notify, bytes, estimate_us, .. } = *task;
        Details {
            group: self.numbers.group(task.group),
            name: self.recording.dictionary.text(task.name, self.texts),
            notify: self.numbers.notify(notify),
            link: self.links.applicable(task.link),
            transport: self.transports.applicable(task.transport),
            rdma_type: self.rdma_types.applicable(task.rdma_type),
            dtype: self.dtypes.applicable(task.data_type),
            plane,
            local_rank,
            remote_rank,
            group_size,
            bytes,
            estimate_us,
        }
    }

    /// `None` for a record in the layout of early collectors, which has no hashes where they are now.
    pub fn op(&mut self, op: &OpDetails, account: &Account) -> Option<Summary> {
        let Recording { host, dictionary: names, .. } = self.recording;
        let is_foreign = names.known(op.algorithm).or(names.known(op.group)).is_none();
        if is_foreign && !host.stream(dictionary::HASHES).is_empty() {
            account.skip(1, "of an operator whose algorithm and group are both unknown");
            return None;
        }
        Some(Summary {
            group: self.numbers.group(op.group),
            is_relayed: op.is_relayed(),
            is_retried: op.is_retried(),
            algorithm: names.text(op.algorithm, self.texts),
            dtype: self.dtypes.applicable(op.data_type),
            count: op.count,
        })
    }
}
