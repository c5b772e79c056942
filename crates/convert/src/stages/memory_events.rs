//! What allocators did: `memory_events`, `memory_recycles` and `memory_totals`.

use npulake_schemas::{MemoryEvent, MemoryTotal};

use crate::activity::Activity;
use crate::grouping::Groups;
use crate::output::Output;

pub(super) fn write(activity: &Activity, out: &Output) {
    out.write_unsorted(&activity.memory_events);
    out.write_unsorted(&activity.memory_recycles);
    out.extend(totals(&activity.memory_events));
}

/// The pools, in the order in which they first appear. Linking has put the events in order.
fn totals(events: &[MemoryEvent]) -> Vec<MemoryTotal> {
    let mut totals = Groups::new();
    for event @ &MemoryEvent { device_id, source, pool, time_ns, allocated_bytes, reserved_bytes, .. } in events {
        let total = totals.entry((device_id, source, pool), || MemoryTotal {
            device_id,
            source,
            pool,
            ..MemoryTotal::default()
        });
        if allocated_bytes > total.peak_live_bytes {
            (total.peak_live_bytes, total.peak_ns) = (allocated_bytes, Some(time_ns));
        }
        total.final_live_bytes = allocated_bytes.or(total.final_live_bytes);
        total.peak_reserved_bytes = total.peak_reserved_bytes.max(reserved_bytes);
        total.allocation_count += i64::from(event.is_allocation());
    }
    totals.into_values()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pool_keeps_its_first_peak_and_its_last_known_total() {
        let events = [
            (0, "alloc", 10, Some(100), Some(200)),
            (1, "alloc", 15, Some(900), None),
            (0, "alloc", 20, Some(300), Some(400)),
            (0, "free", 20, Some(100), Some(400)),
            (0, "alloc", 30, Some(300), Some(350)),
            (0, "free", 30, Some(50), Some(350)),
            (0, "free", 40, None, None),
        ]
        .map(|(device, event, time_ns, allocated_bytes, reserved_bytes)| MemoryEvent {
            device_id: Some(device),
            event,
            time_ns,
            allocated_bytes,
            reserved_bytes,
            ..MemoryEvent::default()
        });
        let figures = |it: &MemoryTotal| {
            (it.peak_live_bytes, it.peak_ns, it.final_live_bytes, it.peak_reserved_bytes, it.allocation_count)
        };
        assert_eq!(
            Vec::from_iter(totals(&events).iter().map(figures)),
            [(Some(300), Some(20), Some(50), Some(400), 3), (Some(900), Some(15), Some(900), None, 1)]
        );
    }
}
