//! Turns records of any form into calls, tasks and rows.

use npulake_format::host::{Level, core_type_of};
use npulake_format::mspti::{Kind, Record};
use npulake_schemas::{CommOp, HcclCall, MemoryCall, MonitorReport, Text};

use super::collected::Collected;
use crate::activity::{Call, Id, Operator, Task, TaskKey};
use crate::diagnostics::{Account, Decoded, LeftOut};
use crate::output::Output;
use crate::sources::Profile;
use crate::sources::groups::{declared_groups, named_group};
use crate::sources::times::{MAX_DURATION_NS, sound_span};

const NO_DEVICE: LeftOut = LeftOut::Lost("without a device");

pub(super) struct Collector<'a> {
    out: &'a Output<'a>,
    all: Collected,
}

/// When and where a record's activity took place.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub start_ns: i64,
    pub end_ns: i64,
    pub duration_ns: i64,
    pub device: Decoded<u16>,
    pub stream_id: Option<i32>,
}

impl<'a> Collector<'a> {
    pub fn new(out: &'a Output) -> Self {
        Self { out, all: Collected::default() }
    }

    pub fn add(&mut self, record: &Record<Text>) -> Decoded<()> {
        let add = match record.kind {
            Kind::Kernel => Self::add_kernel,
            Kind::Api | Kind::AclApi | Kind::RuntimeApi => Self::add_call,
            Kind::Communication => Self::add_comm_op,
            Kind::Hccl => Self::add_hccl_call,
            Kind::Memory | Kind::MemSet | Kind::MemCpy => Self::add_memory_call,
            Kind::Marker => |this: &mut Self, record: &Record<Text>, place| this.all.markers.add(record, place),
            Kind::Groups => return self.declare_groups(record.value.unwrap_or_default()),
            Kind::Other => return Err(LeftOut::UNRELATED),
        };
        let (start_ns, end_ns) = record.start_ns.zip(record.end_ns).ok_or(LeftOut::Lost("without a time"))?;
        self.cover(start_ns, end_ns)?;
        let device = record.device_id.and_then(|id| id.try_into().ok()).ok_or(NO_DEVICE);
        let stream_id = record.stream_id.and_then(|id| id.try_into().ok());
        add(self, record, Place { start_ns, end_ns, duration_ns: end_ns - start_ns, device, stream_id })
    }

    pub fn add_report(&mut self, report: MonitorReport) -> Decoded<()> {
        if !(0..MAX_DURATION_NS).contains(&report.duration_ns) {
            return Err(LeftOut::IMPOSSIBLE_TIME);
        }
        self.cover(report.time_ns, report.time_ns)?;
        self.all.reports.push(report);
        Ok(())
    }

    /// Counts the markers that began in a file and never ended.
    pub fn settle_markers(&mut self, account: &Account) {
        account.skip(self.all.markers.abandon_open(), "that start a range without an end");
    }

    /// Widens the recording's window to hold a span, unless it is impossible.
    fn cover(&mut self, start: i64, end: i64) -> Decoded<()> {
        sound_span(Some(start), Some(end), &self.out.ledger.strays).ok_or(LeftOut::IMPOSSIBLE_TIME)?;
        let (first, last) = self.all.window.unwrap_or((start, end));
        self.all.window = Some((first.min(start), last.max(end)));
        Ok(())
    }

    fn add_kernel(&mut self, record: &Record<Text>, place: Place) -> Decoded<()> {
        let (texts, name, runtime_type) = (&self.out.texts, record.name, record.variant);
        let describe = || Operator {
            name,
            core_type: runtime_type.and_then(|it| core_type_of(&texts[it])).map(|core| texts.intern(core)),
            is_described: name.is_some(),
            is_communication: name.is_some_and(|name| Operator::names_communication(&texts[name])),
            ..Operator::default()
        };
        let operator = self.all.operators.entry((name, runtime_type));
        let stream = place.stream_id.and_then(|id| id.try_into().ok());
        let task = Task {
            start: place.start_ns,
            end: place.end_ns,
            device: place.device?,
            key: TaskKey::new(stream.unwrap_or(u16::MAX), u32::MAX, None),
            runtime_type,
            operator: Some(*operator.or_insert_with(|| Id::push(&mut self.all.activity.operators, describe()))),
            ..Task::default()
        };
        self.all.tasks.push((task, record.correlation_id));
        Ok(())
    }

    fn add_call(&mut self, record: &Record<Text>, place: Place) -> Decoded<()> {
        let level = match record.kind {
            Kind::AclApi => Level::ACL,
            Kind::RuntimeApi => Level::RUNTIME,
            _ => Level::NODE,
        };
        let (thread, name) = (record.thread_id.unwrap_or(0), record.name.unwrap_or_default());
        let mut call = Call::new(place.start_ns, place.end_ns, thread, level, name);
        if level == Level::NODE {
            call.item = Some(name);
            self.all.launches.extend(record.correlation_id.filter(|&id| id != 0).map(|id| (id, (call.start, thread))));
        }
        self.all.activity.calls.push(call);
        Ok(())
    }

    fn add_comm_op(&mut self, record: &Record<Text>, place: Place) -> Decoded<()> {
        let texts = &self.out.texts;
        let Collected { group_ids, activity, .. } = &mut self.all;
        let mut id_of = |name| {
            *group_ids.entry(name).or_insert_with(|| activity.comm_groups.push_mut(named_group(name, texts)).group_id)
        };
        let op = CommOp {
            device_id: place.device?.into(),
            start_ns: place.start_ns,
            end_ns: place.end_ns,
            duration_ns: place.duration_ns,
            name: record.name.unwrap_or_default(),
            op_type: record.name,
            group_id: record.comm_name.map(&mut id_of),
            algorithm: record.alg_type,
            dtype: record.data_type.filter(|&name| &texts[name] != "INVALID_TYPE"),
            element_count: record.count.filter(|&count| count >= 0),
            ..CommOp::default()
        };
        self.all.comm_ops.push((op, record.correlation_id));
        Ok(())
    }

    fn add_hccl_call(&mut self, record: &Record<Text>, place: Place) -> Decoded<()> {
        let Place { start_ns, end_ns, duration_ns, device, stream_id } = place;
        let (name, group_name) = (record.name, record.comm_name);
        let (device_id, bandwidth_bytes_per_s) = (device?.into(), record.bandwidth.map(|per_ns| per_ns * 1e9));
        self.all.hccl_calls.push(HcclCall {
            device_id,
            start_ns,
            end_ns,
            duration_ns,
            stream_id,
            name,
            group_name,
            bandwidth_bytes_per_s,
        });
        Ok(())
    }

    fn add_memory_call(&mut self, record: &Record<Text>, place: Place) -> Decoded<()> {
        let Place { start_ns, end_ns, duration_ns, device, stream_id } = place;
        self.all.memory_calls.push(MemoryCall {
            device_id: device.ok().map(i32::from),
            start_ns,
            end_ns,
            duration_ns,
            kind: match record.kind {
                Kind::MemSet => "MemSet",
                Kind::MemCpy => "MemCpy",
                _ => "Memory",
            },
            operation: record.variant,
            stream_id,
            address: record.address,
            // The release of a block that is older than the session has no size.
            size_bytes: record.bytes.filter(|&bytes| bytes > 0),
            is_async: record.is_async,
        });
        Ok(())
    }

    fn declare_groups(&mut self, json: Text) -> Decoded<()> {
        let info = serde_json::from_str(&self.out.texts[json]).map_err(|_| LeftOut::GARBLED)?;
        self.all.declared_groups = declared_groups(&info, &self.out.texts);
        Ok(())
    }

    pub fn finish(self, profile: &mut Profile) {
        self.all.finish(profile, self.out);
    }
}
