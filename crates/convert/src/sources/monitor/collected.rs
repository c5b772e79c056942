//! What the records hold, until all are read and can be tied together.

use foldhash::HashMap;
use npulake_format::host::Level;
use npulake_schemas::{CommGroup, CommOp, HcclCall, MemoryCall, MemoryEvent, MonitorReport, Text, Texts};

use super::markers::Markers;
use crate::activity::collective::{number_by_start, sequence_by_start};
use crate::activity::{Activity, Call, Id, Operator, Task, nest_calls, sort_calls};
use crate::output::Output;
use crate::sorting::sort_by_key;
use crate::sources::Profile;

#[derive(Default)]
pub(super) struct Collected {
    pub activity: Activity,
    /// Each with its correlation id.
    pub tasks: Vec<(Task, Option<i64>)>,
    pub comm_ops: Vec<(CommOp, Option<i64>)>,
    /// The start and thread of the launch that has a correlation id.
    pub launches: HashMap<i64, (i64, u32)>,
    /// By name and runtime type.
    pub operators: HashMap<(Option<Text>, Option<Text>), Id<Operator>>,
    /// By name.
    pub group_ids: HashMap<Text, Text>,
    pub declared_groups: Vec<CommGroup>,
    pub markers: Markers,
    pub hccl_calls: Vec<HcclCall>,
    pub memory_calls: Vec<MemoryCall>,
    pub reports: Vec<MonitorReport>,
    pub window: Option<(i64, i64)>,
}

impl Collected {
    /// Puts everything in order, and ties work to its launch.
    pub fn finish(self, profile: &mut Profile, out: &Output) {
        let Self { mut activity, mut tasks, comm_ops, launches, .. } = self;
        let calls = &mut activity.calls;
        sort_calls(calls);
        // The kinds API and NodeAPI report the same launches.
        calls.dedup_by_key(|call| (call.start, call.end, call.thread, call.level, call.name));
        nest_calls(calls);
        let launch = |correlation: Option<i64>| {
            let &(start, thread) = launches.get(&correlation?)?;
            let first = calls.partition_point(|call| call.start < start);
            let is_launch = |call: &Call| call.thread == thread && call.level == Level::NODE;
            Some((Id::new(first + calls[first..].iter().position(is_launch)?), start))
        };

        sort_by_key(&mut tasks, &|(task, _)| task.start);
        let launched = |(task, correlation)| Task { call: launch(correlation).map(|(call, _)| call), ..task };
        activity.tasks = tasks.into_iter().map(launched).collect();

        for (op, correlation) in comm_ops {
            let (call_id, launch_ns) = launch(correlation).map(|(call, start)| (i64::from(call), start)).unzip();
            activity.comm_ops.push(CommOp { call_id, launch_ns, ..op });
        }
        number_by_start(&mut activity.comm_ops, &mut [], |_| true);
        sequence_by_start(&mut activity.comm_ops);
        activity.comm_groups.splice(..0, self.declared_groups);

        (activity.markers, activity.device_markers) = self.markers.finish(&out.texts);
        activity.memory_events = memory_events(&self.memory_calls, &out.texts);
        (profile.about.start_ns, profile.about.end_ns) = self.window.unzip();
        profile.activity = activity;
        out.extend(self.hccl_calls);
        out.extend(self.memory_calls);
        out.extend(self.reports);
    }
}

/// The allocations and releases among some calls. Totals count from the start of the session.
fn memory_events(calls: &[MemoryCall], texts: &Texts) -> Vec<MemoryEvent> {
    let pool = texts.intern("RUNTIME");
    let mut calls: Vec<_> = calls.iter().filter(|call| call.kind == "Memory").collect();
    calls.sort_by_key(|call| call.end_ns);
    let mut totals: HashMap<Option<i32>, i64> = HashMap::default();
    let event = |call: &MemoryCall| {
        let (event, sign) = if &texts[call.operation?] == "alloc" { ("alloc", 1) } else { ("free", -1) };
        let total = totals.entry(call.device_id).or_default();
        *total = total.saturating_add(sign * call.size_bytes.unwrap_or(0)).max(0);
        Some(MemoryEvent {
            device_id: call.device_id,
            time_ns: call.end_ns,
            source: "cann",
            pool,
            event,
            address: call.address,
            size_bytes: call.size_bytes,
            allocated_bytes: Some(*total),
            ..MemoryEvent::default()
        })
    };
    calls.into_iter().filter_map(event).collect()
}
