//! What PyTorch's allocators did.

use npulake_format::torch::MemoryUsage;
use npulake_schemas::{MemoryEvent, MemoryRecycle};

use super::Reader;
use crate::activity::Activity;

/// Records number the devices that the process sees, so a capture's `only_device` knows better.
pub(super) fn read(reader: &Reader, only_device: Option<i32>, activity: &mut Activity) {
    let records = reader.records(MemoryUsage::FILE, |bytes, _| {
        let record = MemoryUsage::parse(bytes).filter(|it| it.action <= MemoryUsage::RECYCLE)?;
        Some((reader.clock.ns(record.time)?, record))
    });
    let [cache, workspace, host, cann] = ["PTA", "WORKSPACE", "HOST", "CANN"].map(|name| reader.texts.intern(name));
    let known = |value: i64| Some(value).filter(|&value| value >= 0);

    activity.memory_events.reserve(records.len());
    for (time_ns, record) in records {
        let is_npu = record.device_type == MemoryUsage::NPU;
        let on_npu = |value: i64| known(value).filter(|_| is_npu);
        let device_id = only_device.or(on_npu(record.device.into()).map(|index| index as i32)).filter(|_| is_npu);
        let (address, size_bytes) = (Some(record.address), record.size.checked_abs());
        let (allocated_bytes, reserved_bytes) = (known(record.allocated), on_npu(record.reserved));
        let (active_bytes, stream_id) = (on_npu(record.active), on_npu(record.stream));
        if record.action == MemoryUsage::RECYCLE {
            activity.memory_recycles.push(MemoryRecycle {
                device_id,
                time_ns,
                address,
                size_bytes,
                allocated_bytes,
                reserved_bytes,
                active_bytes,
                stream_id,
                alloc_event_id: None,
            });
            continue;
        }
        activity.memory_events.push(MemoryEvent {
            device_id,
            time_ns,
            source: "torch",
            pool: match record.component {
                _ if !is_npu => host,
                MemoryUsage::WORKSPACE => workspace,
                _ => cache,
            },
            event: if record.size < 0 || record.action == MemoryUsage::FREE { "free" } else { "alloc" },
            address,
            size_bytes,
            allocated_bytes,
            reserved_bytes,
            active_bytes,
            stream_id,
            process_id: record.process.try_into().ok(),
            thread_id: record.thread.try_into().ok(),
            owner: (record.allocator == MemoryUsage::CANN).then_some(cann),
            ..MemoryEvent::default()
        });
    }
}
