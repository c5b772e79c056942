//! A device's loops and waits.

use npulake_format::ccu::{DIES, MissionRecord};
use npulake_schemas::{CcuMission, CcuWait};

use super::channels::Delays;
use super::descriptions::{Collective, Descriptions};
use crate::diagnostics::Account;
use crate::output::Output;
use crate::sorting::sort_by_key;
use crate::sources::raw::Device;

/// A loop or a wait.
pub(super) struct Mission<'a> {
    row: CcuMission,
    device: &'a Device,
    /// For a wait: its record.
    peers: Option<MissionRecord>,
}

pub(super) fn read<'a>(device: &'a Device, descriptions: &Descriptions, delays: &Delays) -> Vec<Mission<'a>> {
    let (mut missions, mut ids) = (Vec::new(), 0..);
    for die in 0..DIES {
        let stream = device.stream(&MissionRecord::stream(die));
        let reader = Reader { device, die, descriptions, delays, account: &stream.account };
        let records = stream.records(|record: &MissionRecord| Some(*record));
        missions.reserve(records.len());
        for (record, mission_id) in records.into_iter().zip(&mut ids) {
            let mut add = |row: Option<CcuMission>, peers| {
                missions.extend(row.map(|row| Mission { row: CcuMission { mission_id, ..row }, device, peers }));
            };
            if record.loop_start != 0 {
                add(reader.loop_group(&record), None);
            }
            if record.wait_start != 0 {
                add(reader.wait(&record), Some(record));
            }
            stream.account.skip(usize::from(record.loop_start | record.wait_start == 0), "with neither loop nor wait");
        }
    }
    missions
}

pub(super) fn write(missions: Vec<Mission>, out: &Output) {
    let mut missions: Vec<&Mission> = missions.iter().collect();
    sort_by_key(&mut missions, &|mission| mission.row.start_ns);
    out.write(missions.len(), |index| missions[index].row.clone());

    let mut waits = Vec::new();
    for mission in missions {
        let peers = mission.peers.iter().flat_map(MissionRecord::peer_waits);
        waits.extend(peers.filter(|&(_, ticks)| ticks > 0).map(|(rank, ticks)| (mission, rank, ticks)));
    }
    out.write(waits.len(), |index| {
        let (Mission { row, device, .. }, rank, ticks) = waits[index];
        CcuWait {
            device_id: row.device_id,
            mission_id: row.mission_id,
            start_ns: row.start_ns,
            remote_rank: rank.into(),
            duration_ns: device.ticks.duration_ns(ticks.into()),
        }
    });
}

struct Reader<'a> {
    device: &'a Device,
    die: u8,
    descriptions: &'a Descriptions,
    delays: &'a Delays,
    account: &'a Account,
}

impl Reader<'_> {
    fn loop_group(&self, record: &MissionRecord) -> Option<CcuMission> {
        let described = self.descriptions.loops.get(&(record.task, record.loop_instruction));
        Some(CcuMission {
            kind: "loop_group",
            instruction_id: record.loop_instruction.into(),
            size_bytes: described.and_then(|it| it.bytes),
            reduce_op: described.and_then(|it| it.reduction),
            input_dtype: described.and_then(|it| it.input_type),
            output_dtype: described.and_then(|it| it.output_type),
            ..self.span(record.task, record.loop_start, record.loop_end, described.map(|it| it.of))?
        })
    }

    fn wait(&self, record: &MissionRecord) -> Option<CcuMission> {
        let described = self.descriptions.waits.get(&(record.task, record.wait_instruction));
        let (rank, ticks) = record.peer_waits().max_by_key(|&(_, ticks)| ticks)?;
        let end = record.wait_start.wrapping_add(ticks.into());
        let span = self.span(record.task, record.wait_start, end, described.map(|it| it.of))?;
        let slowest = described.and_then(|it| self.delays.slowest(it.slots.used_channels(), span.end_ns));
        Some(CcuMission {
            kind: "wait",
            instruction_id: record.wait_instruction.into(),
            remote_rank: Some(rank.into()),
            signal_mask: described.map(|it| it.mask.into()),
            slowest_channel_id: slowest.map(|(channel, _)| channel.into()),
            slowest_channel_delay_ns: slowest.map(|(_, delay_ns)| delay_ns),
            ..span
        })
    }

    /// What the rows of loops and waits have in common.
    fn span(&self, task: u32, start: u64, end: u64, of: Option<Collective>) -> Option<CcuMission> {
        let Self { device, descriptions, .. } = self;
        let (start_ns, end_ns) = (device.ticks.ns(start), device.ticks.ns(end));
        let collective = of.or_else(|| descriptions.tasks.get(&task).copied());
        Some(CcuMission {
            device_id: device.id.into(),
            die_id: of.map_or(self.die, |it| it.die).into(),
            start_ns,
            end_ns,
            duration_ns: device.span_ns(start_ns, end_ns, self.account)?,
            stream_id: descriptions.streams.get(&(device.id, task)).map(|&stream| stream.into()),
            task_id: task.into(),
            name: collective.and_then(|it| it.name),
            group_name: collective.and_then(|it| it.group),
            ..CcuMission::default()
        })
    }
}
