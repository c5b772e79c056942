//! `MSTX_EVENTS`, and their device side in `TASK`.

use npulake_format::exported::MARKER_CONNECTION_OFFSET;
use npulake_schemas::{DeviceMarker, Marker};

use super::tables::{Tables, process_and_thread};
use crate::activity::{Activity, Task};
use crate::sources::exported::known;
use crate::sources::sqlite::Value;
use crate::sources::times::span;

fn marker_id(connection: Value) -> Option<i64> {
    Some(known::<i64>(connection.integer())? - MARKER_CONNECTION_OFFSET).filter(|&id| id >= 0)
}

pub(super) fn on_device(task: &Task, connection: Value) -> DeviceMarker {
    DeviceMarker {
        device_id: task.device.into(),
        marker_id: marker_id(connection),
        start_ns: task.start,
        end_ns: task.end,
        duration_ns: task.end - task.start,
        stream_id: task.key.stream().map(i32::from),
        task_id: task.key.task().map(i64::from),
        ..DeviceMarker::default()
    }
}

pub(super) fn read(tables: &Tables, activity: &mut Activity) {
    let kinds = tables.enumeration("ENUM_MSTX_EVENT_TYPE", None);
    let columns = ["startNs", "endNs", "eventType", "category", "message", "globalTid", "domainId", "connectionId"];
    tables.scan(
        "MSTX_EVENTS",
        columns,
        |[start, end, kind, category, message, thread, domain, connection], account| {
            let Some((start_ns, end_ns)) = span(start.integer(), end.integer().or(start.integer()), account) else {
                return;
            };
            let (process, thread) = process_and_thread(thread);
            activity.markers.push(Marker {
                marker_id: marker_id(connection),
                start_ns,
                end_ns,
                duration_ns: end_ns - start_ns,
                process_id: Some(process.into()),
                thread_id: Some(thread.into()),
                name: tables.text(message).unwrap_or_default(),
                // Before domains, the column held 65535 and no string.
                domain: Some(domain).filter(|id| id.integer() != Some(u16::MAX)).and_then(|id| tables.text(id)),
                kind: kinds.get(kind.integer()),
                category: known(category.integer()),
                ..Marker::default()
            });
        },
    );
}
