//! `ts_track.data`: flips, block counts, and the tasks that only the scheduler's firmware logs.

use npulake_format::device::{HWTS_TYPES, TaskFlip, TaskProgress, TsCounters, TsHeader, TsRecord, TsTimeline};
use npulake_format::host::{COPY_TASK, RUNTIME_TYPES};
use npulake_format::{Chip, FromBytes, Scheduler};
use npulake_schemas::{Text, Texts};

use super::pairing::{Edge, Log, pair};
use crate::activity::{Task, TaskKey};
use crate::codes::Codes;
use crate::diagnostics::LeftOut;
use crate::sources::raw::Device;
use crate::sources::raw::tasks::{Flip, Flips};

/// The firmware's records that are about tasks.
pub(super) struct Firmware<'a> {
    device: &'a Device,
    records: Vec<TsRecord>,
}

/// The blocks that a kernel chose on the device.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Tiling {
    pub key: TaskKey,
    pub batch: u32,
    pub time: i64,
    pub block_count: u16,
    pub mix_ratio: u16,
}

impl<'a> Firmware<'a> {
    pub fn read(device: &'a Device) -> Self {
        let stream = device.stream(TsRecord::STREAM);
        let about_tasks = |record: &TsRecord| {
            let is_wanted = record.flip().is_some() || record.progress().is_some() || record.block_count().is_some();
            let is_unknown = !is_wanted && record.header.tag != TsRecord::STEP_TRACE;
            stream.account.leave_out(usize::from(is_unknown), LeftOut::UNKNOWN_TYPE);
            let time_ns = device.ticks.ns(record.header.tick);
            let is_sound = record.flip().is_none() || Flip::is_believed(time_ns, device, &stream.account);
            (is_wanted && is_sound).then_some(*record)
        };
        Self {
            device,
            records: firmware_records(device, about_tasks, || stream.account.leave_out(1, LeftOut::UNKNOWN_TYPE)),
        }
    }

    pub fn flips(&self) -> Flips {
        let device = self.device;
        let flip = |&TaskFlip { header, stream, number, task, .. }| Flip {
            device: device.id,
            stream: stream & device.id_mode.stream_bits(),
            time: device.ticks.ns(header.tick),
            number,
            task,
        };
        Flips::new(self.records.iter().filter_map(TsRecord::flip).map(flip).collect())
    }

    /// Sorted.
    pub fn tilings(&self, has_flips: bool) -> Vec<Tiling> {
        let (device, mut flips) = (self.device, self.flips());
        let backwards = self.records.iter().rev().filter_map(TsRecord::block_count).map(|record| {
            let (key, time) = (device.key_of(record.ids), device.ticks.ns(record.header.tick));
            let batch = if has_flips { flips.batch_going_back(device.id, key, time) } else { 0 };
            Tiling { key, batch, time, block_count: record.block_count, mix_ratio: record.mix_ratio }
        });
        let mut tilings: Vec<_> = backwards.collect();
        tilings.sort_unstable();
        tilings
    }

    /// Copies, the AI CPU kernels of the 910A, and what the 310P does to run a graph.
    pub fn tasks(&self, texts: &Texts) -> Vec<Task> {
        let (device, account) = (self.device, &self.device.stream(TsRecord::STREAM).account);
        let (types, copy) = (hardware_types(texts), texts.intern(COPY_TASK));
        let log = |record: &TaskProgress| {
            let own_type = || (record.kind <= u8::MAX.into()).then(|| types(record.kind));
            let (hardware_type, begins) = match (record.header.tag, device.chip) {
                _ if matches!(device.chip.scheduler()?, Scheduler::Stars | Scheduler::StarsV6) => return None,
                (TaskProgress::COPY, _) => (copy, TaskProgress::STARTED),
                (_, Chip::ASCEND_910A) if record.kind == TaskProgress::AI_CPU => (own_type()?, TaskProgress::STARTED),
                (_, Chip::ASCEND_310P) => (own_type()?, TaskProgress::RECEIVED),
                _ => return None,
            };
            let edge = match record.state() {
                TaskProgress::ENDED => Edge::End,
                state if state == begins => Edge::Start,
                _ => return None,
            };
            let key = TaskKey::of_short_ids(record.stream, record.task);
            Some(Log { time: device.ticks.ns(record.header.tick), key, hardware_type, edge: Some(edge), count: None })
        };
        let all = self.records.iter().filter_map(TsRecord::progress);
        let logs: Vec<Log> = all.clone().filter_map(log).collect();
        account.skip(all.count() - logs.len(), NO_EDGE);
        pair(logs, device, account)
    }
}

const NO_EDGE: &str = "of a state that does not time a task";

/// The 310 has no other task log.
pub(super) fn read_310_tasks(device: &Device, texts: &Texts) -> Vec<Task> {
    let (types, account) = (hardware_types(texts), &device.stream(TsRecord::STREAM).account);
    let mut logs = Vec::new();
    each_310_record(device, |tag, bytes| {
        let (TsTimeline::TAG, Ok((record, _))) = (tag, TsTimeline::ref_from_prefix(bytes)) else { return };
        let edge = match record.state {
            TsTimeline::STARTED => Edge::Start,
            TsTimeline::ENDED => Edge::End,
            _ => return account.skip(1, NO_EDGE),
        };
        logs.push(Log {
            time: device.ticks.ns(record.tick),
            key: TaskKey::of_short_ids(record.stream, record.task),
            hardware_type: types(record.runtime_type.min(u8::MAX.into())),
            edge: Some(edge),
            count: None,
        });
    });
    pair(logs, device, account)
}

/// What `decode` makes of each record of the common size. Only the 310 has others: those that are
/// neither its task log nor its counters are reported to `on_short_record`.
pub(in crate::sources::raw) fn firmware_records<T: Send>(
    device: &Device,
    decode: impl Fn(&TsRecord) -> Option<T> + Sync,
    on_short_record: impl Fn(),
) -> Vec<T> {
    if device.chip != Chip::ASCEND_310 {
        return device.stream(TsRecord::STREAM).records(decode);
    }
    let mut items = Vec::new();
    each_310_record(device, |tag, bytes| match TsRecord::ref_from_prefix(bytes) {
        _ if matches!(tag, TsTimeline::TAG | TsCounters::TAG) => {}
        Ok((record, _)) => items.extend(decode(record)),
        Err(_) => on_short_record(),
    });
    items
}

/// Shows each record of a 310, with its tag.
pub(super) fn each_310_record(device: &Device, mut visit: impl FnMut(u8, &[u8])) {
    let stream = device.stream(TsRecord::STREAM);
    stream.variable_records(TsHeader::MAX_RECORD_BYTES, TsHeader::size_of_record, |bytes| visit(bytes[1], bytes));
}

/// The firmware goes by the runtime's task types. Its kernels get the names that hardware gives them.
fn hardware_types(texts: &Texts) -> impl Fn(u16) -> Text {
    let [kernels, others] = [HWTS_TYPES, RUNTIME_TYPES].map(|names| Codes::new(names, texts));
    move |code| if code <= TaskProgress::AI_CPU { kernels.or_number(code) } else { others.or_number(code) }
}
