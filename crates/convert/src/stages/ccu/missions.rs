//! The CCUs' loops and waits.

use npulake_format::ccu::MissionRecord;
use npulake_schemas::{CcuMission, CcuWait};

use super::channels::Delays;
use super::descriptions::{Collective, Descriptions};
use crate::output::Output;
use crate::sorting::sort_by_key;
use crate::sources::raw::Device;

/// The CCU of one die.
pub(super) struct Unit<'a> {
    pub device: &'a Device,
    pub die: u8,
    pub descriptions: &'a Descriptions,
    pub delays: &'a Delays,
}

/// A loop or a wait. Its rows are made only while they are written.
struct Mission<'a> {
    unit: &'a Unit<'a>,
    record: &'a MissionRecord,
    id: u32,
    is_wait: bool,
    start_ns: i64,
    end_ns: i64,
}

pub(super) fn write(units: &[Unit], out: &Output) {
    let streams: Vec<_> = units.iter().map(|unit| unit.device.stream(&MissionRecord::stream(unit.die))).collect();
    let records: Vec<_> = streams.iter().map(|stream| stream.records(|it: &MissionRecord| Some(*it))).collect();

    let (mut missions, mut ids) = (Vec::with_capacity(records.iter().map(Vec::len).sum()), 0..);
    for (unit, stream, records) in itertools::izip!(units, streams, &records) {
        for (record, id) in records.iter().zip(&mut ids) {
            let wait_end = record.wait_start.wrapping_add(record.longest_wait().1.into());
            let spans = [(false, record.loop_start, record.loop_end), (true, record.wait_start, wait_end)];
            for (is_wait, start, end) in spans.into_iter().filter(|&(_, start, _)| start != 0) {
                let (start_ns, end_ns) = (unit.device.ticks.ns(start), unit.device.ticks.ns(end));
                let sound = unit.device.span_ns(start_ns, end_ns, &stream.account);
                missions.extend(sound.map(|_| Mission { unit, record, id, is_wait, start_ns, end_ns }));
            }
            stream.account.skip(usize::from(record.loop_start | record.wait_start == 0), "with neither loop nor wait");
        }
    }
    sort_by_key(&mut missions, &|mission| mission.start_ns);
    out.write(missions.len(), |index| missions[index].row());

    missions.retain(|mission| mission.is_wait);
    write_peers(&missions, out);
}

fn write_peers(waits: &[Mission], out: &Output) {
    let mut peers = Vec::with_capacity(waits.len() * usize::from(MissionRecord::PEERS));
    for (index, wait) in (0u32..).zip(waits) {
        let awaited = (0..MissionRecord::PEERS).filter(|&rank| wait.record.wait_ticks(rank) > 0);
        peers.extend(awaited.map(|rank| (index, rank)));
    }
    out.write(peers.len(), |row| {
        let (index, rank) = peers[row];
        let Mission { unit, record, id, start_ns, .. } = waits[index as usize];
        CcuWait {
            device_id: unit.device.id.into(),
            mission_id: id.into(),
            start_ns,
            remote_rank: rank.into(),
            duration_ns: unit.device.ticks.duration_ns(record.wait_ticks(rank).into()),
        }
    });
}

impl Mission<'_> {
    fn row(&self) -> CcuMission {
        if self.is_wait { self.wait() } else { self.loop_group() }
    }

    fn loop_group(&self) -> CcuMission {
        let Self { unit, record, .. } = self;
        let described = unit.descriptions.loops.get(&(record.task, record.loop_instruction));
        CcuMission {
            kind: "loop_group",
            instruction_id: record.loop_instruction.into(),
            size_bytes: described.and_then(|it| it.bytes),
            reduce_op: described.and_then(|it| it.reduction),
            input_dtype: described.and_then(|it| it.input_type),
            output_dtype: described.and_then(|it| it.output_type),
            ..self.common(described.map(|it| it.of))
        }
    }

    fn wait(&self) -> CcuMission {
        let Self { unit, record, .. } = self;
        let described = unit.descriptions.waits.get(&(record.task, record.wait_instruction));
        let slowest = described.and_then(|it| unit.delays.slowest(it.slots.used_channels(), self.end_ns));
        CcuMission {
            kind: "wait",
            instruction_id: record.wait_instruction.into(),
            remote_rank: Some(record.longest_wait().0.into()),
            signal_mask: described.map(|it| it.mask.into()),
            slowest_channel_id: slowest.map(|(channel, _)| channel.into()),
            slowest_channel_delay_ns: slowest.map(|(_, delay_ns)| delay_ns),
            ..self.common(described.map(|it| it.of))
        }
    }

    /// What the rows of loops and waits share.
    fn common(&self, of: Option<Collective>) -> CcuMission {
        let (Unit { device, die, descriptions, .. }, task) = (self.unit, self.record.task);
        let collective = of.or_else(|| descriptions.tasks.get(&task).copied());
        CcuMission {
            device_id: device.id.into(),
            die_id: of.map_or(*die, |it| it.die).into(),
            mission_id: self.id.into(),
            start_ns: self.start_ns,
            end_ns: self.end_ns,
            duration_ns: self.end_ns - self.start_ns,
            stream_id: descriptions.streams.get(&(device.id, task)).map(|&stream| stream.into()),
            task_id: task.into(),
            name: collective.and_then(|it| it.name),
            group_name: collective.and_then(|it| it.group),
            ..CcuMission::default()
        }
    }
}
