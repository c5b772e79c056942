//! CANN's own allocations.

use npulake_format::operator_memory::OperatorMemory;
use npulake_schemas::MemoryEvent;

use super::Recording;
use crate::activity::Activity;
use crate::output::Output;

pub(super) fn read(recording: &Recording, activity: &mut Activity, out: &Output) {
    let (host, pool) = (&recording.host, out.texts.intern("GE"));
    let stream = host.stream(OperatorMemory::STREAM);
    let process_id = host.info.number("pid");
    activity.memory_events.extend(stream.records(|record: &OperatorMemory| {
        let time_ns = host.checked_ns(host.stamps.ns(record.header.stamp), &stream.account)?;
        Some(MemoryEvent {
            device_id: record.device.try_into().ok(),
            time_ns,
            source: "cann",
            pool,
            event: if record.size < 0 { "free" } else { "alloc" },
            address: Some(record.address as i64),
            size_bytes: record.size.checked_abs(),
            allocated_bytes: record.allocated.try_into().ok(),
            reserved_bytes: record.reserved.try_into().ok(),
            process_id,
            thread_id: Some(record.header.thread.into()),
            name: recording.dictionary.known(record.operator),
            ..MemoryEvent::default()
        })
    }));
}
