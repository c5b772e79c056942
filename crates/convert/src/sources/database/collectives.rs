//! `COMMUNICATION_OP` and `COMMUNICATION_TASK_INFO`.

use foldhash::HashMap;
use npulake_format::hccl::{DATA_TYPES, LINKS, RDMA_TYPES, TRANSPORTS};
use npulake_schemas::{CommGroup, CommOp, CommTask, Text};

use super::tables::Tables;
use super::tasks::Runs;
use crate::activity::Activity;
use crate::codes::Numbers;
use crate::sources::exported::{Calls, IdMap, group_of, known, step_run_by};
use crate::sources::groups::{GROUPS_KEY, declared_groups};
use crate::sources::sqlite::Value;
use crate::sources::times::span;

/// `devices` gives the device of the tasks with a connection id.
pub(super) fn read(tables: &Tables, runs: &Runs, calls: &Calls, devices: &IdMap<u16>, activity: &mut Activity) {
    let Activity { tasks, comm_ops, comm_tasks, comm_groups, .. } = activity;
    let dtypes = tables.enumeration("ENUM_HCCL_DATA_TYPE", [DATA_TYPES]);
    let mut groups: HashMap<Text, Text> = HashMap::default();
    let mut group = |name: Value| {
        let name = tables.text(name)?;
        Some(*groups.entry(name).or_insert_with(|| comm_groups.push_mut(group_of(name, &tables.out.texts)).group_id))
    };
    let flag = |value: Value| value.integer::<u8>().map(|flag| flag != 0);

    let mut positions = Vec::new();
    #[rustfmt::skip]
    let columns = [
        "startNs", "endNs", "opId", "deviceId", "connectionId",
        "opName", "opType", "groupName", "rankSize", "algType", "dataType", "count", "relay", "retry",
    ];
    tables.scan("COMMUNICATION_OP", columns, |[start, end, id, device, connection, details @ ..], account| {
        let [name, op_type, group_name, group_size, algorithm, dtype, count, relay, retry] = details;
        let Some((start_ns, end_ns)) = span(start.integer(), end.integer(), account) else { return };
        let device = device.integer().or(devices.get(connection.integer())).or(tasks.first().map(|task| task.device));
        positions.extend(id.integer().map(|id| (id, comm_ops.len())));
        comm_ops.push(CommOp {
            device_id: device.unwrap_or(0).into(),
            start_ns,
            end_ns,
            name: tables.text(name).unwrap_or_default(),
            op_type: tables.text(op_type),
            group_id: group(group_name),
            group_size: known(group_size.integer()).filter(|&size| size > 0),
            algorithm: tables.text(algorithm),
            dtype: dtypes.get(dtype.integer()),
            element_count: count.integer().filter(|count| (0..i64::MAX).contains(count)),
            is_relayed: flag(relay),
            is_retried: flag(retry),
            call_id: calls.by_connection.get(connection.integer()).map(i64::from),
            ..CommOp::default()
        });
    });

    let positions = IdMap::from(positions);
    let links = tables.enumeration("ENUM_HCCL_LINK_TYPE", [LINKS]);
    let transports = tables.enumeration("ENUM_HCCL_TRANSPORT_TYPE", [TRANSPORTS]);
    let rdma_types = tables.enumeration("ENUM_HCCL_RDMA_TYPE", [RDMA_TYPES]);
    let (mut turns, mut numbers) = (runs.turns(), Numbers::new(&tables.out.texts));
    #[rustfmt::skip]
    let columns = [
        "globalTaskId", "opId", "taskType", "groupName", "planeId", "isMaster", "srcRank", "dstRank",
        "linkType", "transportType", "rdmaType", "dataType", "notifyId", "size",
    ];
    tables.scan("COMMUNICATION_TASK_INFO", columns, |[global, op, name, group_name, details @ ..], account| {
        let [plane, is_master, local, remote, link, transport, rdma_type, dtype, notify, size] = details;
        let Some(task) = turns.next(global, None) else { return account.skip(1, "of a task that is not listed") };
        let op = positions.get(op.integer());
        op.inspect(|&op| comm_ops[op].model_id = tasks[task].model.map(i64::from));
        // SQLite has no room for the 2^64 - 1 that means none.
        let notify = notify.integer().filter(|id| (0..i64::MAX).contains(id));
        let row = CommTask {
            comm_op_id: op.map(|op| op as i64),
            name: tables.text(name),
            group_id: group(group_name),
            plane_id: known(plane.integer()),
            is_master: flag(is_master),
            local_rank: known(local.integer()),
            remote_rank: known(remote.integer()),
            link_type: links.get(link.integer()),
            transport_type: transports.get(transport.integer()),
            rdma_type: rdma_types.get(rdma_type.integer()),
            dtype: dtypes.get(dtype.integer()),
            notify_id: notify.map(|id| numbers.decimal(id as u64)),
            size_bytes: size.integer().filter(|&size| size >= 0),
            ..CommTask::default()
        };
        comm_tasks.push(step_run_by(task, &tasks[task], row));
    });
}

/// The framework's groups, which torch_npu copies into `META_DATA`.
pub(super) fn groups_in_metadata(tables: &Tables) -> Vec<CommGroup> {
    let mut groups = Vec::new();
    tables.scan("META_DATA", ["name", "value"], |[name, value], account| {
        if name.text() == Some(GROUPS_KEY) {
            match serde_json::from_slice(value.bytes().unwrap_or_default()) {
                Ok(info) => groups = declared_groups(&info, &tables.out.texts),
                Err(_) => account.lose(1, "of groups that is not JSON"),
            }
        }
    });
    groups
}
