//! `NPU_OP_MEM`, `OP_MEMORY` and `MEMORY_RECORD`.

use npulake_schemas::MemoryEvent;

use super::tables::{Tables, process_and_thread};
use crate::diagnostics::{Account, LeftOut};
use crate::sources::exported::{Life, Moment, Pool, add_memory_events, known};
use crate::sources::sqlite::Value;
use crate::sources::times::instant;

pub(super) fn read(tables: &Tables, events: &mut Vec<MemoryEvent>) {
    let lacks = |events: &[MemoryEvent], pool: Pool| events.iter().all(|event| event.source != pool.source());
    if lacks(events, Pool::Ge) {
        events.extend(graph_engine_events(tables));
    }
    if lacks(events, Pool::Torch) {
        let (lives, totals) = rayon::join(|| lives(tables), || totals(tables));
        add_memory_events(events, &lives, totals, &tables.out.texts);
    }
}

fn graph_engine_events(tables: &Tables) -> Vec<MemoryEvent> {
    let pool = tables.out.texts.intern(Pool::Ge.name());
    #[rustfmt::skip]
    let columns = [
        "deviceId", "timestampNs", "type", "addr", "size", "totalAllocate", "totalReserve", "globalTid", "operatorName",
    ];
    tables.rows("NPU_OP_MEM", columns, |[device, time, kind, address, size, allocated, reserved, thread, name]| {
        let (process, thread) = process_and_thread(thread);
        Some(MemoryEvent {
            device_id: known(device.integer()),
            time_ns: time.integer()?,
            source: Pool::Ge.source(),
            pool,
            event: match tables.string(kind) {
                "allocate" => "alloc",
                "release" => "free",
                _ => return None,
            },
            address: address.integer(),
            size_bytes: size.integer().and_then(i64::checked_abs),
            allocated_bytes: allocated.integer(),
            reserved_bytes: reserved.integer(),
            process_id: Some(process.into()),
            thread_id: Some(thread.into()),
            name: tables.text(name),
            ..MemoryEvent::default()
        })
    })
}

fn moment(
    pool: Pool,
    [device, stream]: [Value; 2],
    [time, allocated, reserved, active]: [Value; 4],
    account: &Account,
) -> Option<Moment> {
    Some(Moment {
        pool,
        device: known(device.integer()),
        stream: stream.integer().filter(|&stream| stream >= 0),
        time_ns: instant(time.integer(), account)?,
        allocated: allocated.integer(),
        reserved: reserved.integer(),
        active: active.integer().filter(|_| pool != Pool::Ge),
    })
}

fn lives(tables: &Tables) -> Vec<Life> {
    let mut lives = Vec::new();
    #[rustfmt::skip]
    let columns = [
        "name", "size", "deviceId|device_id", "streamPtr|stream_ptr",
        "allocationTime|allocation_time", "allocationTotalAllocated|allocation_total_allocated",
        "allocationTotalReserved|allocation_total_reserved", "allocationTotalActive|allocation_total_active",
        "releaseTime|release_time", "releaseTotalAllocated|release_total_allocated",
        "releaseTotalReserved|release_total_reserved", "releaseTotalActive|release_total_active",
    ];
    tables.scan("OP_MEMORY", columns, |[name, size, device, stream, ends @ ..], account| {
        // GE's blocks are listed here too, without a stream.
        let pool = if stream.integer::<i64>().is_some() { Pool::Torch } else { Pool::Ge };
        let end = |at: usize| moment(pool, [device, stream], std::array::from_fn(|index| ends[at + index]), account);
        match (end(0), end(4)) {
            (None, None) => account.leave_out(1, LeftOut::IMPOSSIBLE_TIME),
            (allocation, release) => {
                lives.push(Life { name: tables.text(name), size: size.integer(), allocation, release })
            }
        }
    });
    lives
}

fn totals(tables: &Tables) -> Vec<Moment> {
    let mut totals = Vec::new();
    #[rustfmt::skip]
    let columns = [
        "component", "deviceId|device_id", "streamPtr|stream_ptr", "timestamp|time_stamp",
        "totalAllocated|total_allocated", "totalReserved|total_reserved", "totalActive|total_active",
    ];
    tables.scan("MEMORY_RECORD", columns, |[component, device, stream, values @ ..], account| {
        match Pool::named(tables.string(component)).map(|pool| moment(pool, [device, stream], values, account)) {
            Some(Some(moment)) => totals.push(moment),
            Some(None) => account.leave_out(1, LeftOut::IMPOSSIBLE_TIME),
            None => {}
        }
    });
    totals
}
