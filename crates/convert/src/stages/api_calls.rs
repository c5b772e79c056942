//! The CANN process: `api_calls`.

use npulake_format::host::Level;
use npulake_schemas::ApiCall;

use crate::activity::{Activity, Id};
use crate::codes::Codes;
use crate::output::Output;

pub(super) fn write(activity: &Activity, out: &Output) {
    let calls = &activity.calls;
    let levels = Codes::new(Level::NAMES, &out.texts);

    // Early calls are few and come first, so only that stretch needs a list of the others.
    let stretch = calls.iter().rposition(|call| call.is_early).map_or(0, |last| last + 1);
    let kept: Vec<usize> = (0..stretch).filter(|&index| !calls[index].is_early).collect();
    let early = stretch - kept.len();

    out.write(calls.len() - early, |row| {
        let index = kept.get(row).copied().unwrap_or(row + early);
        let call = &calls[index];
        ApiCall {
            call_id: index as i64,
            start_ns: call.start,
            end_ns: call.end,
            duration_ns: call.end - call.start,
            thread_id: call.thread.into(),
            level: levels.or_number(call.level.0),
            name: call.name,
            family: call.family,
            item: call.item,
            parent_call_id: call.parent.map(i64::from),
            depth: call.depth.into(),
            torch_op_id: activity.links.op_around(Id::new(index)).map(i64::from),
        }
    });
}
