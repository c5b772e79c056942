//! The records of one collective, whose tasks the host launches one by one.

use std::io;
use std::ops::Range;

use npulake_format::IntoBytes;
use npulake_format::device::{IdWords, SQE_TYPES, StarsLog};
use npulake_format::hccl::{DATA_TYPES, HcclInfo, HcclOpInfo, LINKS, OpDetails, RDMA_TYPES, TRANSPORTS, TaskDetails};
use npulake_format::host::{CORE_TYPES, Level, NONE, NodeInfo};

use super::CaptureWriter;
use crate::events::{Collective, Launch, TICK_NS};

/// Each role's group has a stream of its own, from this one on.
const FIRST_STREAM: u16 = 10;
const ELEMENT_BYTES: u64 = 2;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Task {
    Wait,
    Copy,
    SendPayload,
    SendNotice,
}

impl Task {
    /// HCCL's name, the runtime's type and the queue entry's type.
    fn names(self) -> [&'static str; 3] {
        match self {
            Self::Wait => ["Notify_Wait", "NOTIFY_WAIT", "NOTIFY_WAIT_SQE"],
            Self::Copy => ["Memcpy", "MEMCPY_ASYNC", "SDMA_SQE"],
            Self::SendPayload | Self::SendNotice => ["RDMASend", "RDMA_DB_SEND", "WRITE_VALUE_SQE"],
        }
    }
}

/// The tasks, each with its end. An RDMA send only posts its data; the waits after it confirm it.
fn plan(collective: &Collective, run: &Range<i64>, is_remote: bool) -> Vec<(Task, i64)> {
    let Range { start, end } = collective.transfer;
    let posted = [(Task::SendPayload, start + 20 * TICK_NS), (Task::SendNotice, start + 40 * TICK_NS)];
    let barrier = [(Task::Wait, end - 40 * TICK_NS), (Task::SendNotice, end - 20 * TICK_NS)];
    let sending = match collective.op_type {
        "hcom_receive_" => Vec::new(),
        _ if !is_remote => vec![(Task::Copy, end)],
        "hcom_send_" => [&posted[..], &[(Task::Wait, end)]].concat(),
        _ => [&posted[..], &barrier, &[(Task::Wait, end)]].concat(),
    };
    [&[(Task::Wait, start)], &sending[..], &[(Task::Wait, run.end)]].concat()
}

impl CaptureWriter<'_> {
    pub fn collective(&mut self, collective: &Collective, launch: &Launch) -> io::Result<()> {
        let Collective { op_type, group, bytes, peer, .. } = *collective;
        let (node, stream) = (launch.node(), FIRST_STREAM + group.role as u16);
        let (name, group_hash) = (self.hash(op_type), self.hash(&group.name()));
        let is_remote = self.job.host_of(peer) != self.job.host_of(self.process.rank);
        let data_type = DATA_TYPES.value("BFP16").unwrap_or_default();

        let (mut host_ns, mut device_ns) = (node.start, launch.run.start);
        for (task, end_ns) in plan(collective, &launch.run, is_remote) {
            let [hccl_name, runtime_type, sqe_type] = task.names();
            let call = host_ns + 20 * TICK_NS..host_ns + 100 * TICK_NS;
            let task_name = self.hash(hccl_name);
            let id = self.submit(stream, runtime_type, call.end - 20 * TICK_NS, device_ns)?;
            self.api(Level::COMMUNICATION, "master", task_name, call.clone())?;
            if self.job.level > 0 {
                let code = |names: npulake_format::Names, name: &str| names.value(name).unwrap_or(NONE);
                let (link, transport, rdma_type, bytes) = match task {
                    Task::Wait => ("", "LOCAL", "", 0),
                    Task::Copy => ("HCCS", "SDMA", "", bytes),
                    Task::SendPayload => ("ROCE", "RDMA", "RDMA_SEND_PAYLOAD", bytes),
                    Task::SendNotice => ("ROCE", "RDMA", "RDMA_SEND_NOTIFY", 4),
                };
                let task = TaskDetails {
                    name: task_name,
                    group: group_hash,
                    local_rank: group.local(self.process.rank),
                    remote_rank: group.local(peer),
                    group_size: group.size,
                    context: NONE,
                    bytes,
                    data_type,
                    link: code(LINKS, link),
                    transport: code(TRANSPORTS, transport),
                    rdma_type: code(RDMA_TYPES, rdma_type),
                    ..Default::default()
                };
                let info =
                    HcclInfo { header: self.header(Level::COMMUNICATION, 0, call.end), task, ..Default::default() };
                self.host.append(HcclInfo::STREAM, info.as_bytes())?;
            }
            let (ids, sqe_type) =
                (IdWords::pack(stream, id, self.id_mode, false), SQE_TYPES.value(sqe_type).unwrap_or_default() as u8);
            self.log([StarsLog::TASK_START, sqe_type], ids, device_ns, StarsLog::default())?;
            self.log([StarsLog::TASK_END, sqe_type], ids, end_ns, StarsLog::default())?;
            (host_ns, device_ns) = (call.end, end_ns);
        }

        let (algorithm, count) = (self.hash("RING"), bytes / ELEMENT_BYTES);
        let op = OpDetails { data_type: data_type as u8, algorithm, count, group: group_hash, ..Default::default() };
        self.host.append(
            HcclOpInfo::STREAM,
            HcclOpInfo { header: self.header(Level::NODE, 10, node.end), op, ..Default::default() }.as_bytes(),
        )?;
        if self.job.level > 0 {
            let core_type = CORE_TYPES.value("COMMUNICATION").unwrap_or_default();
            let info = NodeInfo {
                header: self.header(Level::NODE, 0, node.end),
                name,
                core_type,
                op_type: name,
                ..Default::default()
            };
            self.host.append(NodeInfo::STREAM, info.as_bytes())?;
        }
        self.api(Level::NODE, "launch", name, node)?;
        self.call(if op_type == "hcom_allReduce_" { "HcclAllReduce" } else { "HcclSendRecv" }, launch.call.clone())
    }
}
