//! Python's calls and garbage collections: `python_calls`.

use npulake_schemas::PythonCall;

use crate::activity::{Activity, PythonKind};
use crate::output::Output;

pub(super) fn write(activity: &Activity, out: &Output) {
    let calls = &activity.python_calls;
    let mut depths: Vec<i32> = Vec::with_capacity(calls.len());
    for call in calls {
        depths.push(call.parent.map_or(0, |parent| depths[parent.index()] + 1));
    }
    let [python, module, c, gc] = ["python", "module", "c", "gc"].map(|kind| out.texts.intern(kind));
    let known = |id: u32| (id != 0).then_some(id.into());
    out.write(calls.len(), |index| {
        let call = &calls[index];
        PythonCall {
            python_call_id: index as i64,
            start_ns: call.start,
            end_ns: call.end,
            duration_ns: call.end - call.start,
            process_id: known(call.process),
            thread_id: known(call.thread),
            kind: match call.kind {
                PythonKind::Python => python,
                PythonKind::Module => module,
                PythonKind::C => c,
                PythonKind::GarbageCollection => gc,
            },
            name: call.name,
            parent_call_id: call.parent.map(i64::from),
            depth: depths[index],
        }
    });
}
